"""Krippendorff's alpha: 1 - observed disagreement / disagreement expected by chance.

Everything is computed from an item x value table of counts. The bootstrap resamples items, which
only reweights that table's rows.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from mlcore.aggregation.ids import Codes, Floats

RESAMPLES = 1000
# Items are resampled in this many random groups at most, which bounds the bootstrap's cost.
GROUPS = 1000

Disagreement = Callable[[sparse.csr_array], Floats]
"""For each row of counts by value, the distance summed over all ordered pairs of its votes."""


@dataclass(frozen=True)
class Alpha:
    value: float | None
    interval: list[float] | None = None


def count_table(item: Codes, value: Codes, values: int) -> sparse.csr_array:
    """Item x value, for the items that have a pair of votes."""
    shape = item.max(initial=-1) + 1, values
    table = sparse.csr_array((np.ones(len(item)), (item, value)), shape=shape)
    return table[np.flatnonzero(table.sum(axis=1) > 1)]


def nominal(counts: sparse.csr_array) -> Floats:
    return np.asarray(counts.sum(axis=1) ** 2 - counts.power(2).sum(axis=1))


def squared_difference(positions: Floats) -> Disagreement:
    centred = positions - positions.mean()

    def disagreement(counts: sparse.csr_array) -> Floats:
        return np.asarray(
            2 * (counts.sum(axis=1) * (counts @ centred**2) - (counts @ centred) ** 2)
        )

    return disagreement


def ordinal(counts: sparse.csr_array) -> Disagreement:
    """The ordinal distance is the squared difference of two values' mid-ranks."""
    totals = counts.sum(axis=0)
    return squared_difference(np.cumsum(totals) - totals / 2)


def from_distances(distances: Floats) -> Disagreement:
    def disagreement(counts: sparse.csr_array) -> Floats:
        blocks = (counts[start : start + 2000] for start in range(0, counts.shape[0], 2000))
        return np.concatenate([(block * (block @ distances)).sum(axis=1) for block in blocks])

    return disagreement


def alpha(
    counts: sparse.csr_array,
    disagreement: Disagreement = nominal,
    *,
    seed: int = 0,
    resamples: int = RESAMPLES,
) -> Alpha:
    """Alpha and its 95% interval. The value is None unless the paired votes vary."""
    if np.count_nonzero(counts.sum(axis=0)) < 2:
        return Alpha(None)
    observed = disagreement(counts) / (counts.sum(axis=1) - 1)

    def score(observed: Floats, totals: Floats) -> Floats:
        expected = disagreement(sparse.csr_array(totals)) / (totals.sum(axis=1) - 1)
        varied = np.count_nonzero(totals, axis=1) > 1
        return np.asarray(1 - observed[varied] / expected[varied])

    value = float(score(observed.sum(keepdims=True), counts.sum(axis=0)[None])[0])
    items = counts.shape[0]
    if items < 2 or not resamples:
        return Alpha(value)
    random, groups = np.random.default_rng(seed), min(items, GROUPS)
    # Ordering items by their contents keeps the interval the same whatever the row order.
    order = np.argsort(counts @ random.random(counts.shape[1]))
    grouping = sparse.csr_array((np.ones(items), (random.permutation(items) % groups, order)))
    picks = random.integers(groups, size=(resamples, groups))
    picks += np.arange(resamples)[:, None] * groups
    weights = np.bincount(picks.ravel(), minlength=picks.size).reshape(picks.shape).astype(float)
    scores = score(weights @ (grouping @ observed), weights @ (grouping @ counts))
    return Alpha(value, np.quantile(scores, [0.025, 0.975]).tolist())
