"""One JSON object a line."""

import re
from collections.abc import Iterator

from mlcore.tables.files.blocks import Block, Format
from mlcore.tables.files.records import check_values, load_json, record_block
from mlcore.tables.files.source import Source


def claims(source: Source) -> bool:
    if re.match(r'\s*\{\s*"[^\r\n]*\}[ \t]*[\r\n]\s*\{', source.head):
        return True
    # Some tools name a single JSON document .jsonl.
    return source.suffix in (".jsonl", ".ndjson") and not re.match(r"\s*(\[|\{\s*\n)", source.head)


def read(source: Source) -> Iterator[Block]:
    stream, first = source.utf8(), 1
    while chunk := stream.read(source.chunk_bytes) + stream.readline():
        check_values(source, chunk)
        texts = chunk.splitlines()
        lines = [line for line, text in enumerate(texts, first) if text.strip(b" \t")]
        records = [load_json(texts[line - first], source.name, line) for line in lines]
        first += len(texts)
        if any(records):
            yield record_block(records, lines, source, "line")


FORMAT = Format(claims, read, rank=4)
