"""Numeric answers as arrays, and the model of raters that scales, points and traces share.

    rating  =  true value  +  the rater's bias  +  noise of the rater's own variance

fitted by EM, with biases shrunk to zero and variances to the crowd's. An item's value is the mean
of its ratings, less their biases and weighted by their precision.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from mlcore.aggregation.ids import Codes, Floats, latest, number, require_columns
from mlcore.errors import InputError

ROUNDS = 20
# The number of imagined ratings with which a rater is held to the crowd.
BIAS_PULL = 5.0
NOISE_PULL = 5.0
LARGEST = 1e100


@dataclass(frozen=True)
class Ratings:
    """`values` has a row for each rating and a column for each dimension."""

    item: Codes
    annotator: Codes
    values: Floats
    items: pd.Index
    annotators: pd.Index

    def others_mean(self) -> Floats:
        """For each rating, the mean of the item's other ratings, or 0 if it has none."""
        totals = np.column_stack([np.bincount(self.item, column) for column in self.values.T])
        others = np.maximum(np.bincount(self.item) - 1, 1)[self.item]
        return np.asarray((totals[self.item] - self.values) / others[:, None])


@dataclass(frozen=True)
class Dimension:
    value: Floats
    variance: Floats
    """Of each item's value."""
    bias: Floats
    noise: Floats
    """Each rater's variance."""
    usual_noise: float
    spread: float
    """The variance of the true values between items."""


def numbers(table: pd.DataFrame, columns: Sequence[str]) -> Floats:
    """The columns as floats, with NaN for empty cells."""
    values = np.empty((len(table), len(columns)))
    for axis, name in enumerate(columns):
        cells = table[name]
        values[:, axis] = pd.to_numeric(cells, errors="coerce").to_numpy(float, na_value=np.nan)
        odd = cells[~(np.abs(values[:, axis]) < LARGEST)].dropna()
        if len(odd := odd[odd != ""]):
            raise InputError(f"{str(odd.iloc[0])[:40]!r} in the {name} column is not a number.")
    return values


def gather_ratings(votes: pd.DataFrame, columns: Sequence[str]) -> Ratings:
    require_columns(votes, ["item", "annotator", *columns])
    values = numbers(votes, columns)
    given = ~np.isnan(values).any(axis=1)
    item, items = number(votes["item"][given])
    annotator, annotators = number(votes["annotator"][given])
    live = latest(item, annotator)
    return Ratings(item[live], annotator[live], values[given][live], items, annotators)


def fit_dimension(ratings: Ratings, axis: int, truth: Floats, worth: float = 1.0) -> Dimension:
    """`truth` has each item's known value, or NaN. Each rating is `worth` an independent one."""
    item, who, values = ratings.item, ratings.annotator, ratings.values[:, axis]
    items, people, known = len(truth), len(ratings.annotators), ~np.isnan(truth)
    checked = worth * ((np.bincount(item, minlength=items) > 1) | known)[item]
    answers = np.bincount(who, checked, people)
    # With no overlap to tell noise from real differences, each is taken to be half of the whole.
    total = max(float(values.var()), 1e-12) if len(values) else 1.0
    usual = total / 2
    bias, noise = np.zeros(people), np.full(people, usual)
    for remaining in reversed(range(ROUNDS)):
        weight = (1 / noise)[who]
        precision = np.maximum(np.bincount(item, weight, items), 1e-300)
        mean = np.bincount(item, weight * (values - bias[who]), items) / precision
        value, variance = np.where(known, truth, mean), np.where(known, 0, 1 / precision)
        if not remaining:
            break
        residual = values - value[item]
        bias = np.bincount(who, checked * residual, people) / (answers + BIAS_PULL)
        # A rating pulls the value towards itself; adding the value's variance undoes that.
        squares = np.bincount(who, checked * ((residual - bias[who]) ** 2 + variance[item]), people)
        usual = (squares.sum() + total / 2) / (answers.sum() + 1)
        noise = (squares + NOISE_PULL * usual) / (answers + NOISE_PULL)
    # The biases that went into a value are estimates too.
    unsure_bias = (weight / precision[item]) ** 2 * (noise / (answers + BIAS_PULL))[who]
    variance = np.where(known, 0, variance + np.bincount(item, unsure_bias, items))
    return Dimension(value, variance, bias, noise, usual, max(total - usual, 0.01 * total))
