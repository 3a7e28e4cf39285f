"""Values as the text of a cell."""

from typing import Any

import orjson


def as_json(value: Any) -> bytes:
    return orjson.dumps(value, default=str, option=orjson.OPT_SERIALIZE_NUMPY)


def is_missing(value: Any) -> bool:
    return value is None or (isinstance(value, float) and value != value)


def as_cell(value: Any) -> str:
    """Text stays as it is; numbers, booleans, lists and objects are spelled as in JSON."""
    if isinstance(value, str):
        return value
    if is_missing(value):
        return ""
    return value.isoformat() if hasattr(value, "isoformat") else as_json(value).decode()
