"""A zip of one table, or of several with the same columns, such as doccano's export."""

import zipfile
from collections.abc import Iterator
from pathlib import PurePosixPath

import pyarrow as pa

from mlcore.errors import InputError
from mlcore.tables.files.archives import ZIP_SIGNATURES, check_members, open_member, open_zip
from mlcore.tables.files.blocks import FORMATS, ZIP_MEMBER, Block, Format, format_of
from mlcore.tables.files.source import Source

TABLES = (".csv", ".tsv", ".json", ".jsonl", ".ndjson", ".xlsx", ".parquet")
MAX_TABLES = 5000


def read(source: Source) -> Iterator[Block]:
    with open_zip(source) as archive:
        members = _members(archive, TABLES) or _members(archive, (".txt",))
        if not 0 < len(members) <= MAX_TABLES:
            cause = f"more than the limit of {MAX_TABLES:,} tables" if members else "no table"
            raise InputError(f"{source.name} holds {cause}.")
        check_members(source, members)
        headers = set()
        for member in members:
            with open_member(source, archive, member) as inner:
                if (kind := format_of(inner)) == "zip":
                    raise InputError(f"{inner.name} is a zip inside a zip: unpack it first.")
                for cells, lines in FORMATS[kind].read(inner):
                    headers.add(None if kind.startswith("json") else frozenset(cells.column_names))
                    if len(headers) > 1:
                        raise InputError(
                            f"{source.name} holds different tables: give one at a time."
                        )
                    if len(members) > 1 and ZIP_MEMBER not in cells.column_names:
                        name = pa.scalar(member.filename, pa.large_string())
                        cells = cells.append_column(ZIP_MEMBER, pa.repeat(name, len(lines)))
                    yield Block(cells, lines)
    if len(members) == 1:
        source.name = inner.name


def _members(archive: zipfile.ZipFile, suffixes: tuple[str, ...]) -> list[zipfile.ZipInfo]:
    return [
        member
        for member in archive.infolist()
        if member.filename.lower().endswith(suffixes)
        and not any(
            part.startswith((".", "__MACOSX")) for part in PurePosixPath(member.filename).parts
        )
    ]


FORMAT = Format(lambda source: source.starts_with(*ZIP_SIGNATURES), read, rank=3)
