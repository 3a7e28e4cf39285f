"""A vocabulary with a vector for each word."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from mlcore.text.tokens import as_term

Matrix = NDArray[np.float32]
Rows = NDArray[np.intp]


def unit_rows(matrix: Matrix) -> Matrix:
    """Rows of length one, whose dot products are cosines. A row of zeros stays as it is."""
    lengths = np.linalg.norm(matrix, axis=-1, keepdims=True)
    return np.asarray(matrix / np.where(lengths > 0, lengths, 1), np.float32)


@dataclass(frozen=True, eq=False)
class WordVectors:
    """`matrix[i]` is the vector of `words[i]`. Trained sets list the most frequent word first."""

    words: Sequence[str]
    matrix: Matrix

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

    def row(self, word: str) -> int | None:
        """Words match as terms, in any letter case. Of several spellings the first one counts."""
        return self._row_of_term.get(as_term(word))

    def rows(self, words: Iterable[str]) -> Rows:
        """The row of each word, or -1 where it has no vector."""
        return np.fromiter((-1 if row is None else row for row in map(self.row, words)), np.intp)

    @cached_property
    def unit(self) -> Matrix:
        return unit_rows(self.matrix)

    @cached_property
    def _row_of_term(self) -> dict[str, int]:
        return {as_term(self.words[row]): row for row in reversed(range(len(self)))}
