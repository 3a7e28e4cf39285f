"""Any file as a DataFrame of text cells, indexed by line."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.errors import InputError
from mlcore.registry import Registry
from mlcore.tables.blocks import Block, Format
from mlcore.tables.header import unnamed
from mlcore.tables.limits import MAX_CELL_CHARACTERS, check_extent
from mlcore.tables.roles import Columns, known_names
from mlcore.tables.shapes import Shape
from mlcore.tables.source import FilePath, open_source

FORMATS = Registry[Format]("mlcore.tables.formats", attribute="FORMAT", noun="file format")
STRING = pd.StringDtype("pyarrow", na_value=np.nan)


@dataclass
class Table:
    """A file's cells. `notes` collects sentences on what was left out."""

    frame: pd.DataFrame
    file: str
    format: str
    unit: str
    notes: list[str] = field(default_factory=list)

    @property
    def names(self) -> list[str]:
        return list(self.frame.columns)

    def error(self, line: int, cause: str) -> InputError:
        return InputError(f"{self.file}, {self.unit} {line}: {cause}.")

    def holding(self, frame: pd.DataFrame) -> "Table":
        return replace(self, frame=frame)

    def leave_out(self, frame: pd.DataFrame, unwanted: pd.Series, why: str) -> pd.DataFrame:
        """`frame` without its `unwanted` rows, which are noted."""
        if not (count := int(unwanted.sum())):
            return frame
        unwanted = np.asarray(unwanted)
        rows = "1 row" if count == 1 else f"{count:,} rows"
        first = f"{'' if count == 1 else 'first at '}{self.unit} {frame.index[unwanted.argmax()]}"
        self.notes.append(f"Left out {rows} {why} ({first}).")
        return frame[~unwanted]


def load_table(
    path: FilePath,
    shape: Shape,
    columns: Columns,
    *,
    name: str | None = None,
    max_rows: int | None = None,
) -> Table:
    with open_source(path, name) as source:
        source.known, source.max_rows = known_names(shape, columns), max_rows
        ranked = sorted(FORMATS.names, key=lambda kind: FORMATS[kind].rank)
        kind = next(kind for kind in ranked if FORMATS[kind].claims(source))
        table = Table(pd.DataFrame(), source.name, kind, FORMATS[kind].unit, source.notes)
        blocks, rows = [], 0
        for block in FORMATS[kind].read(source):
            rows += len(block.lines)
            check_extent(source.name, rows=rows, columns=block.cells.num_columns)
            _check_cell_lengths(block, table)
            blocks.append(_dictionary_encoded(block) if shape.categorical else block)
            if max_rows is not None and rows >= max_rows:
                break
    if not rows:
        raise InputError(f"{table.file} has no rows of data.")
    frame = _as_frame(blocks)
    spare = [
        name
        for position, name in enumerate(frame.columns, 1)
        if name == unnamed(position) and (frame[name] == "").all()
    ]
    return table.holding(frame.drop(columns=spare).iloc[:max_rows])


def _check_cell_lengths(block: Block, table: Table) -> None:
    for name, cells in zip(block.cells.column_names, block.cells.columns, strict=True):
        if (pc.max(pc.binary_length(cells)).as_py() or 0) > MAX_CELL_CHARACTERS:
            too_long = pc.utf8_length(cells).to_numpy() > MAX_CELL_CHARACTERS
            if too_long.any():
                cause = f"{name!r} is longer than the limit of {MAX_CELL_CHARACTERS:,} characters"
                raise table.error(block.lines[too_long.argmax()], cause)


def _dictionary_encoded(block: Block) -> Block:
    columns = [cells.dictionary_encode() for cells in block.cells.columns]
    return Block(pa.table(columns, names=block.cells.column_names), block.lines)


def _as_frame(blocks: list[Block]) -> pd.DataFrame:
    """Empties `blocks`, so that each column's memory is freed as soon as it is converted."""
    lines = np.concatenate([block.lines for block in blocks])
    cells = pa.concat_tables([block.cells for block in blocks])
    blocks.clear()
    consecutive = lines[-1] - lines[0] == len(lines) - 1 and (lines[1:] > lines[:-1]).all()
    index = pd.RangeIndex(lines[0], lines[-1] + 1) if consecutive else pd.Index(lines)
    del lines
    columns = {}
    for name in cells.column_names:
        column, cells = cells[name], cells.drop_columns([name])
        if pa.types.is_dictionary(column.type):
            column = column.combine_chunks()
            categories = pd.Index(pd.array(column.dictionary, dtype=STRING))
            columns[name] = pd.Categorical.from_codes(column.indices.to_numpy(), categories)
        else:
            columns[name] = pd.array(column, dtype=STRING)
    return pd.DataFrame(columns, index=index, copy=False)
