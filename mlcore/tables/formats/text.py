"""Plain text: a text a line, with no header."""

import re
from collections.abc import Iterator

from mlcore.tables.blocks import Block, Format, block_of, without_empty_rows
from mlcore.tables.dialect import sniff
from mlcore.tables.source import Source


def claims(source: Source) -> bool:
    if source.suffix in (".csv", ".tsv"):
        return False
    # Spreadsheets save tables as .txt too, and a pipe has no name to go by.
    dialect = sniff(source)
    if len(dialect.header) == 1:
        return not (dialect.roles_named and dialect.header_line == 1)
    names_only = all(len(name.split()) <= 3 for name in dialect.header)
    regular = dialect.regularity == 1 and (dialect.separator == "\t" or source.suffix != ".txt")
    return not (dialect.roles_named > 1 or (names_only and (dialect.roles_named or regular)))


def read(source: Source) -> Iterator[Block]:
    texts = re.split(r"\r\n|\r|\n", source.whole_text().decode())
    rows = [(text,) for text in texts]
    yield without_empty_rows(block_of(["text"], rows, range(1, len(rows) + 1)))


FORMAT = Format(claims, read, rank=8)
