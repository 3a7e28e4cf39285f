"""Word similarity: do cosines rank pairs of words as people do?"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.tables import Role, Shape
from mlcore.vectors.word_vectors import WordVectors, unit_rows

PAIRS = Shape(
    "word pairs",
    (
        Role("word1", ("w1", "first", "term1"), "id"),
        Role("word2", ("w2", "second", "term2"), "id"),
        Role("score", ("similarity", "human_mean", "simlex999", "rating", "mean"), "number"),
    ),
)


@dataclass(frozen=True)
class Similarity:
    """`spearman` is over the `covered` pairs, whose words both have vectors; None below three."""

    spearman: float | None
    covered: int
    pairs: int


def word_similarity(vectors: WordVectors, pairs: Iterable[tuple[str, str, float]]) -> Similarity:
    pairs = list(pairs)
    first, second = vectors.rows(pair[0] for pair in pairs), vectors.rows(pair[1] for pair in pairs)
    covered = (first >= 0) & (second >= 0)
    products = unit_rows(vectors.matrix[first[covered]]) * unit_rows(
        vectors.matrix[second[covered]]
    )
    scores = np.array([pair[2] for pair in pairs], float)[covered]
    both = pd.DataFrame({"cosine": products.sum(axis=1), "score": scores})
    spearman = both.corr("spearman", min_periods=3).iloc[0, 1]
    return Similarity(None if np.isnan(spearman) else float(spearman), len(both), len(pairs))
