"""Near-duplicate texts, and a held-out set that has none among the texts trained on."""

import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from mlcore.classify.features import MIX, Ngrams
from mlcore.evaluation.splits import Array
from mlcore.vectors.corpus import as_corpus

# The Jaccard similarity of words and word pairs. One word changed in ten just reaches it.
ALIKE = 0.7
BANDS, HASHES_A_BAND = 16, 3
PAIRS_AT_ONCE = 20_000


def held_out(texts: Iterable[str], share: float = 0.2) -> Array:
    """A mask of the texts to score models on, and never to train them on.

    Each text draws its lot from its own words, and is held out if all its near-duplicates drew
    the same. So as texts are added, none that a model was trained on comes to be held out.
    """
    plain = _plain(texts)
    drawn = np.array([zlib.crc32(text.encode(errors="replace")) < share * 2**32 for text in plain])
    groups = _groups(plain)
    return np.asarray(~np.isin(groups, groups[~drawn.astype(bool)]))


def near_duplicate_groups(texts: Iterable[str]) -> Array:
    """A number a text, shared by near-duplicates. Case, punctuation, links and mentions aside."""
    return _groups(_plain(texts))


def _plain(texts: Iterable[str]) -> list[str]:
    return [
        " ".join(
            [w for w in words if not w.startswith(("@", "http://", "https://"))] or words or "."
        )
        for words in as_corpus(texts)
    ]


def _groups(plain: list[str]) -> Array:
    """MinHash proposes pairs, so that the work grows with the texts and not with their square."""
    copy_of, distinct = pd.factorize(np.array(plain, dtype=object))
    if len(distinct) < 2:
        return np.asarray(copy_of)
    vocabulary, present = Ngrams("word", 1, 2).learn(distinct.tolist(), min_texts=1, most=2**31)
    chance, proposed = np.random.default_rng(0), []
    for _ in range(BANDS):
        signature = np.zeros(len(distinct), dtype=np.uint64)
        for salt in chance.integers(2**63, size=HASHES_A_BAND, dtype=np.uint64):
            hashes = (((vocabulary ^ salt) * MIX) >> np.uint64(32)).astype(np.uint32)
            least = np.minimum.reduceat(hashes[present.indices], present.indptr[:-1])
            signature = signature * MIX + least
        order = np.lexsort((chance.random(len(distinct)), signature))
        same = signature[order[1:]] == signature[order[:-1]]
        proposed.append(np.sort([order[1:][same], order[:-1][same]], axis=0))
    pairs = np.unique(np.hstack(proposed), axis=1)
    pieces = np.array_split(pairs, pairs.shape[1] // PAIRS_AT_ONCE + 1, axis=1)
    alike = np.hstack([piece[:, _similarity(present, *piece) >= ALIKE] for piece in pieces])
    links = sparse.coo_array((np.ones(alike.shape[1]), tuple(alike)), shape=(len(distinct),) * 2)
    return np.asarray(connected_components(links, directed=False)[1][copy_of])


def _similarity(present: Any, first: Array, second: Array) -> Array:
    shared, sizes = present[first].multiply(present[second]).sum(axis=1), np.diff(present.indptr)
    return np.asarray(shared / (sizes[first] + sizes[second] - shared))
