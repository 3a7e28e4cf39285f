"""Excel workbooks. The sheet whose header fits best is read."""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import orjson

from mlcore.errors import InputError
from mlcore.tables.files.archives import ZIP_SIGNATURES, check_members, open_zip
from mlcore.tables.files.blocks import Block, Format, as_text, block_of, without_empty_rows
from mlcore.tables.files.header import SEARCHED_ROWS, column_names, filled, find_header, roles_named
from mlcore.tables.files.limits import MEGABYTE, allowed_bytes
from mlcore.tables.files.source import Source

OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"
PROGRAM = Path(__file__).parents[1] / "workbook_process.py"
SPARE_MEMORY = 256 * MEGABYTE


def claims(source: Source) -> bool:
    if not source.starts_with(*ZIP_SIGNATURES):
        return source.starts_with(OLD_EXCEL_SIGNATURE)
    with open_zip(source) as archive:
        return "xl/workbook.xml" in archive.namelist()


def read(source: Source) -> Iterator[Block]:
    tables = []
    for title, rows in _sheets(source).items():
        first = next((n for n, row in enumerate(rows) if filled([*map(as_text, row)])), None)
        if first is not None:
            top = [[*map(as_text, row)] for row in rows[first : first + SEARCHED_ROWS]]
            position = find_header(top, source.known)
            tables.append((title, top[position], rows, first + position + 1))
    if not tables:
        return
    title, header, rows, start = max(tables, key=lambda one: roles_named(one[1], source.known))
    # A table too long for one sheet goes on in the next, under the same header and title.
    parts = [one for one in tables if one[1] == header and one[0].startswith(f"{title} continued")]
    if len(tables) > len(parts) + 1:
        source.notes.append(f"Read the sheet {title!r}, and left out the other sheets.")
    body = rows[start:] + [row for *_, more, skipped in parts for row in more[skipped:]]
    lines = range(start + 1, start + len(body) + 1)
    yield without_empty_rows(block_of(column_names(header), body, lines))


def _sheets(source: Source) -> dict[str, list[list[Any]]]:
    if source.starts_with(*ZIP_SIGNATURES):
        with open_zip(source) as archive:
            check_members(source, archive.infolist())
    memory = SPARE_MEMORY + allowed_bytes(source.packed)
    wanted = source.max_rows + SEARCHED_ROWS if source.max_rows else 0
    source.stream.seek(0)
    program = [sys.executable, "-P", str(PROGRAM), str(memory), str(wanted)]
    ended = subprocess.run(program, input=source.stream.read(), capture_output=True)
    if ended.returncode:
        raise InputError(
            f"{source.name} is damaged, or needs more than the limit of {memory // MEGABYTE:,} MB "
            "of memory: delete its far-off cells, or save it as CSV."
        )
    outcome = orjson.loads(ended.stdout)
    if "error" in outcome:
        raise InputError(f"{source.name} is not a readable workbook: {outcome['error']}.")
    sheets: dict[str, list[list[Any]]] = outcome["sheets"]
    for rows in filter(None, sheets.values()):
        source.check_extent(rows=len(rows), columns=len(rows[0]))
    return sheets


FORMAT = Format(claims, read, rank=2, unit="row")
