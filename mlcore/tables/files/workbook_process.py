"""A program that prints, as JSON, the visible sheets of the workbook on its standard input.

A sheet is loaded as a full grid, with a copy of a shared text in each cell that uses it. A tiny
file can so ask for any amount of memory, and only a process of its own can be held to a limit.
Its arguments are that limit in bytes, and the number of rows to print, or 0 for all.
"""

import resource
import sys
from contextlib import suppress
from io import BytesIO
from typing import Any

import orjson
from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum


def sheets_in(content: bytes, rows: int | None) -> dict[str, list[list[Any]]]:
    workbook = CalamineWorkbook.from_filelike(BytesIO(content))
    return {
        sheet.name: workbook.get_sheet_by_name(sheet.name, load_merged_cells=False).to_python(
            skip_empty_area=False, nrows=rows
        )
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    }


def main(memory: int, rows: int) -> None:
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    with suppress(ValueError):  # A lower limit holds already, or the system has none.
        resource.setrlimit(resource.RLIMIT_AS, (memory, memory))
    try:
        outcome: dict[str, Any] = {"sheets": sheets_in(sys.stdin.buffer.read(), rows or None)}
    except CalamineError as error:
        outcome = {"error": str(error)}
    sys.stdout.buffer.write(orjson.dumps(outcome, default=str))


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
