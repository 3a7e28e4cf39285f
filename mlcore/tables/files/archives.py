"""Opening a zip, of which a workbook is one kind, within the limits."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager

from mlcore.errors import InputError
from mlcore.tables.files.limits import MAX_DOCUMENT_BYTES, check_size
from mlcore.tables.files.source import Source

ZIP_SIGNATURES = (b"PK\x03\x04", b"PK\x05\x06")


@contextmanager
def open_zip(source: Source) -> Iterator[zipfile.ZipFile]:
    try:
        with zipfile.ZipFile(source.stream) as archive:
            yield archive
    # RuntimeError is how zipfile reports a password, or a compression that it lacks.
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, UnicodeError) as error:
        raise InputError(f"{source.name} is damaged or locked, and cannot be opened.") from error


def check_members(source: Source, members: list[zipfile.ZipInfo]) -> None:
    """zipfile never unpacks more than the size that a member declares."""
    unpacked = sum(member.file_size for member in members)
    check_size(source.name, packed=source.size, unpacked=unpacked, most=MAX_DOCUMENT_BYTES)
