"""One JSON object a line."""

from collections.abc import Iterator

from mlcore.batches import batches
from mlcore.writers import ColumnTypes, Rows, Writer
from mlcore.writers.values import as_json

# JSON allows these in a string, but many programs split lines at them.
LINE_BREAKS = {mark.encode(): rb"\u%04x" % ord(mark) for mark in "\x85\u2028\u2029"}


def write(columns: ColumnTypes, rows: Rows) -> Iterator[bytes]:
    for batch in batches(rows, 200):  # orjson sets kilobytes aside for each line.
        lines = b"\n".join([as_json(dict(zip(columns, row, strict=True))) for row in batch])
        for mark, escaped in LINE_BREAKS.items():
            lines = lines.replace(mark, escaped)
        yield lines + b"\n"


WRITER = Writer("application/x-ndjson", write)
