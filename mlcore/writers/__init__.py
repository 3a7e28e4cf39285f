"""Streaming table writers: `WRITERS["csv"].write(columns, rows)` yields the file's bytes."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from mlcore.registry import Registry

ColumnTypes = Mapping[str, type]
"""Each column's `str`, `int`, `float` or `bool`; `list`, `dict` or `object` for JSON values."""
Rows = Iterable[Sequence[Any]]
"""Values in the columns' order. None, or NaN, is an empty cell."""


@dataclass(frozen=True)
class Writer:
    content_type: str
    write: Callable[[ColumnTypes, Rows], Iterator[bytes]]
    is_heavy: bool = False
    """Writing loads a large library."""


WRITERS = Registry[Writer]("mlcore.writers.formats", attribute="WRITER", noun="table format")
