"""The weights of a hybrid's parts, by coordinate ascent on validation nDCG.

Every part scores one pool of items a case, so trying some weights is only a sum and a sort.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from mlcore.recommenders.metrics import ndcg
from mlcore.recommenders.recipes import Recipe
from mlcore.recommenders.recommender import rank
from mlcore.recommenders.scoring.query import Query, Scorer
from mlcore.recommenders.scoring.rows import Indices, Mask, Values
from mlcore.recommenders.tuning import DEPTH, Tuner

PICKS_PER_PART = 40
WEIGHTS = (0, 0.05, 0.1, 0.2, 0.35, 0.6, 1, 1.6)
ROUNDS = 2


@dataclass(frozen=True)
class Pools:
    """`scores[part, case, place]`. Places past the end of a case's pool are not `filled`."""

    scores: Values
    filled: Mask
    hits: Mask
    relevant_counts: Indices

    @classmethod
    def gather(cls, tuner: Tuner, parts: Sequence[Recipe]) -> Self:
        counts = np.array([len(case.relevant) for split in tuner.splits for case in split.cases])
        shape = (len(counts), PICKS_PER_PART * len(parts))
        scores = np.zeros((len(parts), *shape), np.float32)
        filled, hits, rows = np.zeros(shape, bool), np.zeros(shape, bool), iter(range(len(counts)))
        for split in tuner.splits:
            scorers = [part.fit(split.train, tuner.seed) for part in parts]
            for case, row in zip(split.cases, rows, strict=False):
                items, found = pool(scorers, case.query())
                scores[:, row, : len(items)], filled[row, : len(items)] = found, True
                hits[row, : len(items)] = (items[:, None] == case.relevant).any(axis=1)
        width = max(filled.sum(axis=1).max(), DEPTH)
        return cls(scores[..., :width].copy(), filled[:, :width], hits[:, :width], counts)

    def gain(self, weights: Values) -> float:
        losses = np.where(self.filled, -np.tensordot(weights, self.scores, 1), np.inf)
        best = np.argsort(losses, axis=1)[:, :DEPTH]
        return float(ndcg(np.take_along_axis(self.hits, best, 1), self.relevant_counts).mean())


def pool(scorers: Sequence[Scorer], query: Query) -> tuple[Indices, list[Values]]:
    items = np.unique(np.concatenate([rank(scorer, query, PICKS_PER_PART) for scorer in scorers]))
    return items, [query.scores(scorer)[items] * query.unit(scorer) for scorer in scorers]


def best_weights(tuner: Tuner, parts: Sequence[Recipe]) -> list[float]:
    """Start from the best part alone, so that the blend is never the worse on validation data."""
    pools = Pools.gather(tuner, parts)
    weights = max(np.eye(len(parts), dtype=np.float32), key=pools.gain)
    leader, best = weights.argmax(), pools.gain(weights)
    for _ in range(ROUNDS):
        for part in np.roll(np.arange(len(parts)), -leader - 1):
            for weight in WEIGHTS:
                tried = np.where(np.arange(len(parts)) == part, weight, weights).astype("f4")
                if tried.any() and (gain := pools.gain(tried)) > best:
                    weights, best = tried, gain
    return [round(float(weight), 2) for weight in weights]
