"""Dividing labelled texts so that no copy of a text lands on both sides."""

import zlib
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlcore.text.duplicates import alike_pairs

Array = NDArray[Any]

HELD_OUT_SHARE = 0.2
# One word changed in ten just reaches this similarity.
ALIKE = 0.65


def draws_the_lot(text: str) -> bool:
    """True of a random fifth of all texts, and always of the same."""
    return zlib.crc32(text.strip().casefold().encode(errors="replace")) < HELD_OUT_SHARE * 2**32


def held_out(texts: Iterable[str]) -> Array:
    """A mask of the texts to score models on, and never to train them on.

    A text is held out if it and all its near-duplicates draw the lot. So as texts are added, none
    that a model was trained on comes to be held out.
    """
    from scipy.sparse import coo_array, csgraph

    every_text = list(texts)
    pairs = np.array(list(alike_pairs(every_text, ALIKE, chained=True)), int).reshape(-1, 2)
    links = coo_array((np.ones(len(pairs)), tuple(pairs.T)), shape=(len(every_text),) * 2)
    groups = csgraph.connected_components(links, directed=False)[1]
    drawn = np.array(list(map(draws_the_lot, every_text)), bool)
    return np.asarray(~np.isin(groups, groups[~drawn]))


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
