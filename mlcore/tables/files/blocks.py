"""What every file format gives: blocks of text cells, with the line that each row starts on."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import date, time
from typing import Any, NamedTuple

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from mlcore.registry import Registry
from mlcore.tables.files.source import Source


class Block(NamedTuple):
    cells: pa.Table
    lines: NDArray[np.int64]


@dataclass(frozen=True)
class Format:
    """`claims` is asked in order of `rank`. `unit` is what a place in the file is called."""

    claims: Callable[[Source], bool]
    read: Callable[[Source], Iterator[Block]]
    rank: int
    unit: str = "line"


FORMATS = Registry[Format]("mlcore.tables.files.formats", attribute="FORMAT", noun="file format")
ZIP_MEMBER = "zip_member"
"""The column that names each row's file, where a zip holds several."""
LINE_END = r"\r\n|\r|\n"


def count_lines(text: bytes) -> int:
    returns = text.count(b"\r") - text.count(b"\r\n") if b"\r" in text else 0
    return text.count(b"\n") + returns


def format_of(source: Source) -> str:
    ranked = sorted(FORMATS.names, key=lambda name: FORMATS[name].rank)
    return next(name for name in ranked if FORMATS[name].claims(source))


def as_text(value: Any) -> str:
    """A typed value as its cell in a CSV file: lists and objects become JSON."""
    if isinstance(value, str):
        return value
    if value is None or value != value:
        return ""
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e18:
        return str(int(value))
    if isinstance(value, date | time):
        return value.isoformat()
    if isinstance(value, bool | list | dict):
        return orjson.dumps(value, default=str).decode()
    return str(value)


def text_array(values: Sequence[Any]) -> pa.Array:
    if not set(map(type, values)) <= {str}:
        values = [as_text(value) for value in values]
    return pa.array(values, pa.large_string())


def block_of(names: Sequence[str], rows: Sequence[Sequence[Any]], lines: Sequence[int]) -> Block:
    columns = list(zip(*rows, strict=True)) or [()] * len(names)
    cells = pa.table([text_array(column) for column in columns], names=list(names))
    return Block(cells, np.array(lines, dtype=np.int64))


def is_blank(cells: pa.ChunkedArray) -> Any:
    return pc.or_(pc.equal(pc.binary_length(cells), 0), pc.utf8_is_space(cells))


def without_empty_rows(block: Block) -> Block:
    return _without_rows(block, lambda _, cells: is_blank(cells))


def without_repeated_headers(block: Block) -> Block:
    """Files that were joined end to end keep each one's header."""
    return _without_rows(block, pc.equal) if block.cells.num_columns > 1 else block


def _without_rows(block: Block, test: Callable[[str, pa.ChunkedArray], Any]) -> Block:
    """Drop the rows in which every cell passes `test`, which also gets the column's name."""
    passing = np.ones(len(block.lines), dtype=bool)
    for name in block.cells.column_names:
        passing &= test(name, block.cells[name]).to_numpy()
        if not passing.any():
            return block
    return Block(block.cells.filter(~passing), block.lines[~passing])
