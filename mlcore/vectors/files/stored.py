"""A folder form of a vector set, which opens at once because nothing is read until it is used.

words, starts     the words' UTF-8 bytes, end to end, and where each begins
by_term           the rows in order of their terms, to look words up by bisection
matrix, lengths   the vectors, as float32, and their lengths
emotions          optional: each word's valence and arousal, and whether they are `rated`
"""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import overload

import numpy as np
from numpy.typing import NDArray

from mlcore.folders import FolderKind
from mlcore.vectors.word_vectors import Emotions, Matrix, WordVectors, word_key

FOLDER = FolderKind("set of word vectors", format=1, mapped=True)


class _PackedWords(Sequence[str]):
    def __init__(self, packed: NDArray[np.uint8], starts: NDArray[np.int64]) -> None:
        self.packed, self.starts = packed.data, starts

    def __len__(self) -> int:
        return len(self.starts) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return [self[row] for row in rows]
        return str(self.packed[self.starts[rows] : self.starts[rows + 1]], "utf-8")


@dataclass(frozen=True, eq=False, kw_only=True)
class _StoredVectors(WordVectors):
    by_term: Sequence[int] = field(repr=False)
    stored_lengths: Matrix = field(repr=False)

    def row(self, word: str) -> int | None:
        term = word_key(word)
        at = bisect_left(self.by_term, term, key=self._term)
        found = at < len(self) and self._term(self.by_term[at]) == term
        return int(self.by_term[at]) if found else None

    @cached_property
    def lengths(self) -> Matrix:
        return self.stored_lengths

    def _term(self, row: int) -> str:
        return word_key(self.words[row])


def store_vectors(vectors: WordVectors, folder: Path) -> None:
    encoded = [word.encode() for word in vectors.words]
    word_terms = list(map(word_key, vectors.words))
    contents = {
        "words": np.frombuffer(b"".join(encoded), np.uint8),
        "starts": np.cumsum([0, *map(len, encoded)], dtype=np.int64),
        "by_term": np.array(sorted(range(len(vectors)), key=word_terms.__getitem__), np.int64),
        "matrix": np.ascontiguousarray(vectors.matrix, np.float32),
        "lengths": vectors.lengths,
        "emotions": vectors.emotions and vars(vectors.emotions),
    }
    FOLDER.write(folder, contents)


def open_vectors(folder: Path) -> WordVectors:
    with FOLDER.reading(folder) as stored:
        return _StoredVectors(
            _PackedWords(stored["words"], stored["starts"]),
            stored["matrix"],
            stored["emotions"] and Emotions(**stored["emotions"]),
            by_term=stored["by_term"],
            stored_lengths=stored["lengths"],
        )
