"""A sparse matrix that web processes can read from mapped files without loading SciPy."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Indices = NDArray[np.integer[Any]]
Values = NDArray[np.floating[Any]]
Mask = NDArray[np.bool_]
# Shorter rows are quicker to gather cell by cell than to slice.
SHORT_ROW = 100


@dataclass(frozen=True)
class SparseRows:
    """Row `r` has `values[starts[r]:starts[r + 1]]` in the same slice of `columns`."""

    starts: Indices
    columns: Indices
    values: Values
    width: int

    @classmethod
    def from_entries(
        cls, rows: Indices, columns: Indices, values: Values, shape: Sequence[int]
    ) -> Self:
        order = np.argsort(rows, kind="stable")
        starts = np.append(0, np.bincount(rows, minlength=shape[0]).cumsum())
        return cls(
            starts, columns[order].astype(np.int32), values[order].astype(np.float32), int(shape[1])
        )

    @classmethod
    def from_scipy(cls, matrix: Any) -> Self:
        entries = matrix.tocoo()
        return cls.from_entries(entries.row, entries.col, entries.data, entries.shape)

    def __len__(self) -> int:
        return len(self.starts) - 1

    def row_numbers(self) -> Indices:
        return np.repeat(np.arange(len(self), dtype=np.int32), np.diff(self.starts))

    def transposed(self) -> Self:
        shape = (self.width, len(self))
        return self.from_entries(self.columns, self.row_numbers(), self.values, shape)

    def followed_by(self, other: Self) -> Self:
        return type(self)(
            np.append(self.starts, other.starts[1:] + self.starts[-1]),
            np.append(self.columns, other.columns),
            np.append(self.values, other.values),
            max(self.width, other.width),
        )

    def strongest(self, count: int) -> Self:
        """Only the `count` values of each row that lie furthest from zero."""
        kept = np.ones(len(self.values), bool)
        for row in np.flatnonzero(np.diff(self.starts) > count):
            start, end = self.starts[row : row + 2]
            weakest = np.argpartition(-np.abs(self.values[start:end]), count)[count:]
            kept[start + weakest] = False
        starts = np.append(0, np.minimum(np.diff(self.starts), count).cumsum())
        return type(self)(starts, self.columns[kept], self.values[kept], self.width)

    def lengths(self, rows: Indices) -> Indices:
        return self.starts[rows + 1] - self.starts[rows]

    def picked(self, rows: Indices) -> Self:
        lengths = self.lengths(rows)
        starts = np.append(0, lengths.cumsum())
        if starts[-1] < SHORT_ROW * len(rows):
            places = np.repeat(self.starts[rows] - starts[:-1], lengths) + np.arange(starts[-1])
            columns, values = self.columns.take(places).astype(np.intp), self.values.take(places)
        else:
            firsts, ends = self.starts[rows].tolist(), self.starts[rows + 1].tolist()
            slices = list(map(slice, firsts, ends)) or [slice(0)]
            columns = np.concatenate([self.columns[part] for part in slices], dtype=np.intp)
            values = np.concatenate([self.values[part] for part in slices])
        return type(self)(starts, columns, values, self.width)

    def combine(self, weights: Values) -> Values:
        """The weighted sum of the rows, as a dense vector."""
        total = np.zeros(self.width, np.float32)
        each = np.repeat(weights.astype(np.float32), np.diff(self.starts))
        np.add.at(total, self.columns, self.values * each)
        return total

    def block(self, columns: Indices) -> Values:
        """The dense cells of some distinct columns."""
        wanted, order = np.zeros(self.width, bool), columns.argsort()
        wanted[columns] = True
        hits = np.flatnonzero(wanted.take(self.columns))
        owners = np.searchsorted(self.starts[1:], hits, side="right")
        cells = np.zeros((len(self), len(columns)), np.float32)
        cells[owners, order[columns[order].searchsorted(self.columns[hits])]] = self.values[hits]
        return cells


def largest(values: Values, count: int) -> Indices:
    """The places of the `count` largest values, best first; the earlier place wins a tie."""
    places: Indices
    if len(values) > 16 * count:
        # Partitioning is slow where most values tie, as zeros do. The best values of `count`
        # separate stretches give a floor that leaves few to sort.
        stretches = values[: len(values) // (4 * count) * 4 * count].reshape(4 * count, -1)
        floor = np.sort(stretches.max(axis=1))[-count]
        places = np.flatnonzero(values > floor)
        if len(places) < count:
            places = np.append(places, np.flatnonzero(values == floor)[: count - len(places)])
    else:
        places = np.arange(len(values))
    return places[np.argsort(-values[places], kind="stable")[:count]]
