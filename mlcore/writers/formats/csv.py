"""CSV in UTF-8, safe to open in a spreadsheet."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any

from mlcore.batches import batches
from mlcore.writers import ColumnTypes, Rows, Writer
from mlcore.writers.formulas import guard
from mlcore.writers.values import as_cell

# Semicolons and tabs are quoted too: where they separate cells, what follows could be a formula.
_needs_quotes = re.compile(r'[",;\t\r\n]').search


def _cell(value: Any) -> str:
    text = guard(value) if isinstance(value, str) else as_cell(value)
    return '"' + text.replace('"', '""') + '"' if _needs_quotes(text) else text


def _line(row: Sequence[Any]) -> str:
    return (",".join(map(_cell, row)) or '""') + "\n"


def write(columns: ColumnTypes, rows: Rows) -> Iterator[bytes]:
    for batch in batches(chain([list(columns)], rows)):
        yield "".join(map(_line, batch)).encode()


WRITER = Writer("text/csv; charset=utf-8", write)
