"""The Million Song Dataset's Last.fm records, one a file, one a line, or all in a list:

    {"track_id": "TR...", "artist": "...", "title": "...", "tags": [["rock", "100"], ...]}

They are taken a record at a time, since most of their bytes are lists of similar tracks.
"""

import re
from collections.abc import Iterator
from typing import Any

import orjson

from mlcore.errors import InputError
from mlcore.moods.tags.tracks import Track
from mlcore.tables.files.records import check_values
from mlcore.tables.files.source import Source

_RECORD = re.compile(r'\s*\[?\s*\{.*?"tags"\s*:\s*\[', re.DOTALL | re.IGNORECASE)
_OBJECTS_A_LINE = re.compile(r"\s*\{[^\r\n]*(?:\}[ \t]*[\r\n]\s*\{|$)")


def claims(source: Source) -> bool:
    return bool(_RECORD.match(source.head))


def tracks_in(source: Source) -> Iterator[Track]:
    if _OBJECTS_A_LINE.match(source.head):
        for number, line in enumerate(source.utf8(), 1):
            if not line.isspace():
                yield _track(_parsed(line, source, number), f"{source.name}, line {number}")
    else:
        found = _parsed(source.whole_text(), source, 1)
        for number, record in enumerate(found if isinstance(found, list) else [found], 1):
            yield _track(record, f"{source.name}, record {number}")


def _parsed(text: bytes, source: Source, line: int) -> Any:
    check_values(source, text)
    try:
        return orjson.loads(text.rstrip())
    except orjson.JSONDecodeError as error:
        place = f"{source.name}, line {line + error.lineno - 1}"
        raise InputError(f"{place}: not valid JSON ({error.msg}).") from None


def _track(record: Any, place: str) -> Track:
    fields = {key.lower(): value for key, value in record.items()} if type(record) is dict else {}
    track_id, artist, title = (_text(fields.get(key)) for key in ("track_id", "artist", "title"))
    if not track_id.strip():
        raise InputError(f"{place}: the track_id is missing.")
    if not isinstance(tags := fields.get("tags"), list):
        raise InputError(f"{place}: there is no list of tags.")
    return Track(track_id.strip(), artist, title, [_weighted(tag, place) for tag in tags])


def _weighted(entry: Any, place: str) -> tuple[str, float | None]:
    match entry:
        case [str(tag), str() | int() | float() as weight]:
            try:
                return tag, float(weight)
            except ValueError:
                raise InputError(f"{place}: the weight of {tag[:60]!r} is not a number.") from None
        case str(tag) | [str(tag)] | [str(tag), None]:
            return tag, None
    raise InputError(f'{place}: a tag is not of the form ["name", "weight"].')


def _text(value: Any) -> str:
    return str(value) if isinstance(value, str | int | float) else ""
