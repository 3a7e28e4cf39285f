"""Many values, a list at a time."""

from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TypeVar

Value = TypeVar("Value")


def batches(values: Iterable[Value], size: int = 2000) -> Iterator[list[Value]]:
    """By default, short enough for an `IN (...)` list, or for a brief transaction."""
    remaining = iter(values)
    while batch := list(islice(remaining, size)):
        yield batch
