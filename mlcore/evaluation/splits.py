"""Dividing labelled texts so that no copy of a text lands on both sides."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]


def stratified_folds(texts: Sequence[str], classes: Array, folds: int, seed: int) -> Array:
    """Each text's fold. Every class is spread evenly, and copies of a text stay together."""
    plain = np.array([text.strip().casefold() for text in texts], dtype=object)
    copy_of = pd.factorize(plain)[0]
    first = np.unique(copy_of, return_index=True)[1]
    order = np.lexsort((np.random.default_rng(seed).random(len(first)), classes[first]))
    return np.asarray(np.argsort(order)[copy_of] % folds)


def stratified_split(texts: Sequence[str], classes: Array, percent: int, seed: int) -> Array:
    """A mask of about `percent` in a hundred of the texts."""
    return np.asarray(stratified_folds(texts, classes, 100, seed) * percent % 100 < percent)
