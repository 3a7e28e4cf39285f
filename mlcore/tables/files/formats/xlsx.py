"""Excel workbooks. The sheet whose header fits best is read."""

import re
from collections.abc import Iterator
from typing import Any

from mlcore.errors import InputError
from mlcore.tables.files.archives import ZIP_SIGNATURES, check_members, open_zip
from mlcore.tables.files.blocks import Block, Format, as_text, block_of, without_empty_rows
from mlcore.tables.files.header import SEARCHED_ROWS, column_names, filled, find_header, roles_named
from mlcore.tables.files.limits import MAX_SHEET_CELLS, check_extent
from mlcore.tables.files.source import Source

OLD_EXCEL_SIGNATURE = b"\xd0\xcf\x11\xe0"


def claims(source: Source) -> bool:
    if not source.starts_with(*ZIP_SIGNATURES):
        return source.starts_with(OLD_EXCEL_SIGNATURE)
    with open_zip(source) as archive:
        return "xl/workbook.xml" in archive.namelist()


def read(source: Source) -> Iterator[Block]:
    tables = []
    for title, rows in _sheets(source):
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


def _sheets(source: Source) -> Iterator[tuple[str, list[list[Any]]]]:
    from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    if source.starts_with(*ZIP_SIGNATURES):
        _check_limits(source)
    source.stream.seek(0)
    try:
        workbook = CalamineWorkbook.from_filelike(source.stream)
        for sheet in workbook.sheets_metadata:
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible:
                cells = workbook.get_sheet_by_name(sheet.name, load_merged_cells=False)
                nrows = source.max_rows and source.max_rows + SEARCHED_ROWS
                yield sheet.name, cells.to_python(skip_empty_area=False, nrows=nrows)
    except CalamineError as error:
        raise InputError(f"{source.name} is not a readable workbook: {error}.") from error


def _check_limits(source: Source) -> None:
    """A sheet is loaded as a full grid, so one far-off cell could take all the memory."""
    with open_zip(source) as archive:
        check_members(source, archive.infolist())
        for name in archive.namelist():
            if name.startswith("xl/worksheets/"):
                xml = archive.read(name)
                letters = set(re.findall(rb' r="([A-Z]{1,7})[0-9]', xml))
                rows = max(map(int, set(re.findall(rb' r="[A-Z]*([0-9]{1,10})', xml))), default=0)
                columns = max(map(_column_number, letters), default=0)
                check_extent(source.name, rows=rows, columns=columns, most=MAX_SHEET_CELLS)


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(letters[::-1]))


FORMAT = Format(claims, read, rank=2, unit="row")
