"""A vocabulary with a vector for each word."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlcore.errors import InputError
from mlcore.text.tokens import as_term

Matrix = NDArray[np.float32]
Rows = NDArray[np.intp]


def word_key(word: str) -> str:
    """Letter case does not count, and "ice cream" is word2vec's "ice_cream"."""
    return as_term(word.strip(" ")).replace(" ", "_")


def unit_rows(matrix: Matrix) -> Matrix:
    """Rows of length one, whose dot products are cosines. A row of zeros stays as it is."""
    lengths = np.linalg.norm(matrix, axis=-1, keepdims=True)
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1), np.float32)


def highest(scores: Matrix, count: int) -> Rows:
    """Where the `count` highest scores of the last axis are, best first."""
    count = max(0, min(count, scores.shape[-1]))
    if not count:
        return np.empty((*scores.shape[:-1], 0), np.intp)
    best = np.sort(np.argpartition(scores, -count)[..., -count:])
    order = np.argsort(-np.take_along_axis(scores, best, -1), kind="stable")
    return np.take_along_axis(best, order, -1)


@dataclass(frozen=True, eq=False)
class Emotions:
    """A valence and an arousal for each word: given where `rated`, and predicted elsewhere."""

    values: Matrix
    rated: NDArray[np.bool_]


@dataclass(frozen=True, eq=False)
class WordVectors:
    """`matrix[i]` is the vector of `words[i]`. Trained sets list the most frequent word first."""

    words: Sequence[str]
    matrix: Matrix
    emotions: Emotions | None = None

    def __len__(self) -> int:
        return len(self.words)

    def __contains__(self, word: str) -> bool:
        return self.row(word) is not None

    def __getitem__(self, word: str) -> Matrix:
        if (row := self.row(word)) is None:
            raise KeyError(word)
        return np.asarray(self.matrix[row])

    @property
    def dimensions(self) -> int:
        return int(self.matrix.shape[1])

    def known_emotions(self) -> Emotions:
        if self.emotions is None:
            raise InputError("These vectors know no emotion yet: teach them with a set of norms.")
        return self.emotions

    def row(self, word: str) -> int | None:
        """Words match by `word_key`. Of several spellings the first one counts."""
        return self._row_of_key.get(word_key(word))

    def rows(self, words: Iterable[str]) -> Rows:
        """The row of each word, or -1 where it has no vector."""
        return np.fromiter((-1 if row is None else row for row in map(self.row, words)), np.intp)

    def cosines(self, directions: Matrix) -> Matrix:
        """Each unit-length direction against every word, with no second copy of the matrix."""
        return np.asarray(directions @ self.matrix.T / self.lengths, np.float32)

    @cached_property
    def lengths(self) -> Matrix:
        """To divide by: a row of zeros counts as length one."""
        lengths = np.sqrt(np.einsum("ij,ij->i", self.matrix, self.matrix))
        return np.where(lengths > 0, lengths, 1).astype(np.float32)

    @cached_property
    def _row_of_key(self) -> dict[str, int]:
        return {word_key(self.words[row]): row for row in reversed(range(len(self)))}
