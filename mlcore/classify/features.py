"""Which word or character n-grams each text holds, as a sparse matrix.

A corpus becomes one array of token hashes, so n-grams are array arithmetic and a single sort
finds the vocabulary. Stored models hold these hashes: changing them needs a new folder format.
"""

import zlib
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from typing import Literal

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from mlcore.text.tokens import as_term, token_spans

Hashes = NDArray[np.uint64]

MIX = np.uint64(0x9E3779B97F4A7C15)
# A sort key is an n-gram's hash, with the number of its text in these lowest bits.
TEXT_BITS = 22
MAX_TEXTS = 1 << TEXT_BITS


@dataclass(frozen=True)
class Ngrams:
    unit: Literal["word", "character"]
    shortest: int
    longest: int

    def learn(
        self, texts: Sequence[str], *, min_texts: int, most: int
    ) -> tuple[Hashes, sparse.csr_array]:
        """The sorted hashes of the commonest n-grams, and their matrix."""
        hashes, counts, rows = self._find(texts)
        common = counts >= min_texts
        if common.sum() > most:
            common = counts > np.partition(counts, -most - 1)[-most - 1]
        return hashes[common], _matrix(rows[np.repeat(common, counts)], counts[common], len(texts))

    def transform(self, texts: Sequence[str], vocabulary: Hashes) -> sparse.csr_array:
        hashes, counts, rows = self._find(texts)
        columns = np.searchsorted(vocabulary, hashes)
        known = columns < len(vocabulary)
        known[known] = vocabulary[columns[known]] == hashes[known]
        found = _matrix(rows[np.repeat(known, counts)], counts[known], len(texts))
        indices = columns[known].astype(np.int32)[found.indices]
        return sparse.csr_array((found.data, indices, found.indptr), (len(texts), len(vocabulary)))

    def _find(self, texts: Sequence[str]) -> tuple[Hashes, NDArray[np.intp], NDArray[np.int32]]:
        """Distinct hashes, how many texts hold each, and those texts, hash after hash."""
        tokens, lengths = (_words if self.unit == "word" else _characters)(texts)
        text = np.repeat(np.arange(len(texts), dtype=np.uint32), lengths)
        sized = []
        gram = np.zeros_like(tokens)
        for size in range(1, self.longest + 1):
            last_tokens = tokens[size - 1 :]
            gram = gram[: len(last_tokens)]
            gram ^= gram >> np.uint64(29)
            gram += last_tokens
            gram *= MIX
            if size >= self.shortest:
                key = gram & ~np.uint64(MAX_TEXTS - 1)
                key |= text[size - 1 :]
                sized.append(key[text[: len(key)] == text[size - 1 :]])
        keys = np.concatenate(sized)
        keys.sort()
        keys = keys[_changes(keys)]
        rows = keys.astype(np.int32) & (MAX_TEXTS - 1)
        keys >>= np.uint64(TEXT_BITS)
        starts = np.flatnonzero(_changes(keys))
        return keys[starts], np.diff(starts, append=len(keys)), rows


def _changes(values: Hashes) -> NDArray[np.bool_]:
    changes = np.ones(len(values), dtype=bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return changes


def _matrix(rows: NDArray[np.int32], counts: NDArray[np.intp], texts: int) -> sparse.csr_array:
    starts = np.append(0, counts.cumsum()).astype(np.int32)
    ones = np.ones(len(rows), dtype=np.float32)
    return sparse.csc_array((ones, rows, starts), shape=(texts, len(counts))).tocsr()


def _characters(texts: Sequence[str]) -> tuple[Hashes, NDArray[np.intp]]:
    padded = [f" {' '.join(as_term(text).split())} " for text in texts]
    codes = np.frombuffer("".join(padded).encode("utf-32-le", "replace"), dtype="<u4")
    return codes.astype(np.uint64), np.array([len(text) for text in padded], dtype=np.intp)


def _words(texts: Sequence[str]) -> tuple[Hashes, NDArray[np.intp]]:
    # No token crosses a space, so each distinct run of other characters is tokenised only once.
    numbers: dict[str, int] = defaultdict(count().__next__)
    numbered: list[int] = []
    ends = [0]
    for text in texts:
        numbered += map(numbers.__getitem__, text.split())
        ends.append(len(numbered))
    runs = np.fromiter(numbered, dtype=np.int32, count=len(numbered))

    hashes: list[int] = []
    offsets = [0]
    for run in numbers:
        hashes += [zlib.crc32(token.encode(errors="replace")) for token in _tokens(run)]
        offsets.append(len(hashes))
    sizes = np.diff(offsets)[runs]
    before = np.append(0, sizes.cumsum())
    positions = np.repeat(np.array(offsets)[runs] - before[:-1], sizes) + np.arange(before[-1])
    return np.array(hashes, dtype=np.uint64)[positions], np.diff(before[ends])


def _tokens(run: str) -> list[str]:
    """The terms of `run` and the punctuation between them, which also carries feeling."""
    if run.isascii() and run.isalnum():
        return [run.lower()]
    tokens: list[str] = []
    done = 0
    for start, end in token_spans(run):
        tokens += (*run[done:start], as_term(run[start:end]))
        done = end
    return [*tokens, *run[done:]]
