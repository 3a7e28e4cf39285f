"""A JSON document: a list of records, or one of the other ways in which programs save a table."""

import re
from collections.abc import Iterator
from typing import Any

from mlcore.errors import InputError
from mlcore.tables.files.blocks import Block, Format
from mlcore.tables.files.header import column_names, roles_named
from mlcore.tables.files.records import TOO_DEEP, check_values, load_json, record_block, too_deep
from mlcore.tables.files.source import Source


def claims(source: Source) -> bool:
    if source.suffix in (".json", ".jsonl", ".ndjson"):
        return True
    return bool(re.match(r'\s*(\[\s*)?\{\s*"[^"]*"\s*:', source.head))


def read(source: Source) -> Iterator[Block]:
    if not source.head.strip():
        return
    check_values(source, text := source.whole_text())
    document = load_json(text, source.name)
    records = _unwrap(document, source) if isinstance(document, dict) else document
    if not isinstance(records, list):
        raise InputError(f"{source.name} holds a single JSON value, not a list of records.")
    records = records[: source.max_rows]
    if any(records):
        yield record_block(records, range(1, len(records) + 1), source, "record")


def _unwrap(document: dict[str, Any], source: Source) -> list[Any]:
    values = list(document.values())
    if too_deep(values):
        raise InputError(f"{source.name}: {TOO_DEEP}.")
    header, rows = document.get("columns"), document.get("data")
    if isinstance(header, list) and _is_list_of(rows, list):
        names = column_names([str(name) for name in header])
        return [dict(zip(names, row, strict=False)) for row in document["data"]]
    named = roles_named(list(document), source.known)
    if named and all(isinstance(value, list | dict) for value in values):
        columns = [dict(enumerate(v)) if isinstance(v, list) else v for v in values]
        if not any(_is_list_of(value, dict) for value in values):
            keys = dict.fromkeys(key for column in columns for key in column)
            source.check_extent(rows=len(keys), columns=len(columns))
            return [dict(zip(document, (c.get(k) for c in columns), strict=True)) for k in keys]
    lists = [name for name, value in document.items() if _is_list_of(value, dict)]
    is_task = isinstance(rows, dict) or isinstance(document.get("text"), str)
    if lists and not is_task:
        if len(lists) > 1:
            raise InputError(
                f"{source.name} holds several tables ({', '.join(lists[:5])}): keep one."
            )
        return list(document[lists[0]])
    if named or is_task:
        return [document]
    if len(values) == 1 and isinstance(values[0], list):
        return values[0]
    return [
        {"id": key, **(value if isinstance(value, dict) else {"text": value})}
        for key, value in document.items()
    ]


def _is_list_of(value: Any, kind: type) -> bool:
    return isinstance(value, list) and set(map(type, value)) == {kind}


FORMAT = Format(claims, read, rank=5, unit="record")
