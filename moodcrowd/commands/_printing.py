"""Printing tables and reports."""

import sys
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

import orjson

from mlcore.writers import WRITERS
from mlcore.writers.values import as_cell, is_missing

if TYPE_CHECKING:
    import pandas as pd

PRINTED_ROWS = 50_000


def print_csv(frame: "pd.DataFrame", *, digits: int = 6) -> None:
    """Print without the index, with floats rounded and text safe for spreadsheets."""

    def rows() -> Iterator[tuple[Any, ...]]:
        for start in range(0, len(frame), PRINTED_ROWS):
            part = frame.iloc[start : start + PRINTED_ROWS]
            columns = (_values(cells, digits) for _, cells in part.items())
            yield from zip(*columns, strict=True)

    for chunk in WRITERS["csv"].write(dict.fromkeys(map(str, frame.columns), object), rows()):
        print_bytes(chunk)


def print_report(report: Mapping[str, Any], *, as_json: bool = False) -> None:
    """Print one JSON object, or its figures a line each and its collections as tables."""
    options = orjson.OPT_SERIALIZE_NUMPY | orjson.OPT_NON_STR_KEYS | orjson.OPT_INDENT_2
    encoded = orjson.dumps(report, default=_plain, option=options)
    if not as_json:
        encoded = "\n".join(_report_lines(orjson.loads(encoded))).strip("\n").encode()
    print_bytes(encoded + b"\n")


def print_bytes(data: bytes) -> None:
    """Output is UTF-8 in any locale."""
    sys.stdout.flush()
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


def _values(cells: "pd.Series", digits: int) -> list[Any]:
    if cells.dtype.kind == "f":
        cells = cells.astype(float).round(digits) + 0.0
    return list(cells.to_numpy(dtype=object, na_value=None) if cells.hasnans else cells.tolist())


def _plain(value: Any) -> Any:
    if hasattr(value, "columns"):
        return value.to_dict("records")
    if hasattr(value, "items"):
        return dict(value.items())
    return (
        value.tolist() if hasattr(value, "tolist") else None if str(value) == "<NA>" else str(value)
    )


def _report_lines(report: Mapping[str, Any]) -> Iterator[str]:
    tables = {name: rows for name, value in report.items() if (rows := _as_rows(value))}
    yield from _aligned([[name, value] for name, value in report.items() if name not in tables])
    for name, rows in tables.items():
        header = list(dict.fromkeys(key for row in rows for key in row))
        yield from ("", name)
        yield from _aligned([header, *([row.get(key) for key in header] for row in rows)])


def _as_rows(value: Any) -> list[dict[str, Any]]:
    if isinstance(value, dict):
        return [
            {"": key, **(row if isinstance(row, dict) else {"value": row})}
            for key, row in value.items()
        ]
    is_table = isinstance(value, list) and all(isinstance(row, dict) for row in value)
    return value if is_table else []


def _aligned(rows: Sequence[Sequence[Any]]) -> Iterator[str]:
    shown = [[_shown(value) for value in row] for row in rows]
    widths = [max(map(len, column)) for column in zip(*shown, strict=True)]
    for row in shown:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _shown(value: Any) -> str:
    if is_missing(value):
        return "-"
    text = f"{value:.3f}" if isinstance(value, float) else as_cell(value)
    # A label's line breaks and escape codes must not reach the terminal.
    return "".join(mark if mark.isprintable() else " " for mark in text)
