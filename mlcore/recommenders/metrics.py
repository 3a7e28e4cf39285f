"""Ranking quality, and intervals over users."""

from collections.abc import Callable, Sequence

import numpy as np

from mlcore.recommenders.scoring.rows import Indices, Mask, Values

RESAMPLES = 1000


def hit_table(rankings: Sequence[Indices], relevant: Sequence[Indices], depth: int) -> Mask:
    hits = np.zeros((len(rankings), depth), bool)
    for row, (ranking, wanted) in enumerate(zip(rankings, relevant, strict=True)):
        hits[row, : len(ranking)] = (ranking[:, None] == wanted).any(axis=1)
    return hits


def ndcg(hits: Mask, relevant_counts: Indices) -> Values:
    """Each row's discounted gain, over that of a ranking with every relevant item on top."""
    discounts = 1 / np.log2(np.arange(hits.shape[1]) + 2)
    return np.asarray(hits @ discounts / discounts.cumsum().take(relevant_counts - 1, mode="clip"))


def estimate(value: float, low: float, high: float) -> dict[str, float]:
    return {"value": float(value), "low": float(low), "high": float(high)}


def mean_interval(
    values: Values, users: Indices, finish: Callable[[Values], Values] = np.asarray
) -> dict[str, float]:
    """A mean with its 95% bootstrap interval. Whole users are resampled, as their rows go together.

    `finish` turns the mean into the figure: the square root, for RMSE.
    """
    owners = np.unique(users, return_inverse=True)[1]
    totals, counts = np.bincount(owners, values), np.bincount(owners)
    generator = np.random.default_rng(0)
    draws = (generator.integers(len(totals), size=len(totals)) for _ in range(RESAMPLES))
    means = [totals[drawn].sum() / counts[drawn].sum() for drawn in draws]
    return estimate(*finish(np.append(values.mean(), np.quantile(means, [0.025, 0.975]))))


def coverage(rankings: Sequence[Indices], size: int) -> dict[str, float]:
    """The share of the catalog that anyone is shown.

    The interval is the jackknife's: a bootstrap repeats users, and so always covers less.
    """
    shown = np.bincount(np.concatenate(rankings), minlength=size)
    only_theirs = np.array([(shown[ranking] == 1).sum() for ranking in rankings])
    margin = 1.96 * np.sqrt((len(rankings) - 1) * only_theirs.var())
    return estimate(*np.clip(((shown > 0).sum() + np.array([0, -margin, margin])) / size, 0, 1))
