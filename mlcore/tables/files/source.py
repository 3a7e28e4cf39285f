"""A user's file as plain bytes on disk: unpacked, and in UTF-8 where it is text."""

import codecs
import gzip
import io
import os
import re
import sys
import tempfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import IO

from mlcore.errors import InputError
from mlcore.tables.files.limits import MAX_DOCUMENT_BYTES, MEGABYTE, check_size

FilePath = str | os.PathLike[str]
_CONTROL = re.compile(r"[\x00-\x08\x0e-\x1a]")
CHUNK_BYTES = 8 * MEGABYTE
ENCODINGS = ["utf_8", "utf_16", "cp1252"]


@dataclass
class Source:
    """`known` maps column names to roles, to tell the header from a title above it."""

    stream: IO[bytes]
    name: str
    known: Mapping[str, str] = field(default_factory=dict)
    max_rows: int | None = None
    notes: list[str] = field(default_factory=list)

    @property
    def suffix(self) -> str:
        return Path(self.name.lower().removesuffix(".gz")).suffix

    @property
    def size(self) -> int:
        return self.stream.seek(0, os.SEEK_END)

    @property
    def chunk_bytes(self) -> int:
        return MEGABYTE // 2 if self.max_rows else CHUNK_BYTES

    def starts_with(self, *signatures: bytes) -> bool:
        self.stream.seek(0)
        return self.stream.read(8).startswith(signatures)

    def utf8(self) -> IO[bytes]:
        """The text from its start, without a byte-order mark."""
        self._text.seek(0)
        if self._text.read(3) != codecs.BOM_UTF8:
            self._text.seek(0)
        return self._text

    def whole_text(self) -> bytes:
        check_size(self.name, packed=self.size, unpacked=self.size, most=MAX_DOCUMENT_BYTES)
        return self.utf8().read()

    @cached_property
    def head(self) -> str:
        head = self.utf8().read(MEGABYTE // 4).decode(errors="ignore")
        if len(_CONTROL.findall(head)) > 8 + len(head) // 25:
            raise self._not_text()
        return head

    def _not_text(self) -> InputError:
        return InputError(
            f"{self.name} is not a table or text that can be read: save it as CSV in UTF-8."
        )

    @cached_property
    def _text(self) -> IO[bytes]:
        if _is_utf8(self.stream):
            return self.stream
        from charset_normalizer import from_bytes

        self.stream.seek(0)
        data = self.stream.read()
        # Any accented letter and the byte after it also spell one Chinese character.
        chinese = ["gb18030"] if re.search(rb"[\x81-\xfe]{4}", data) else []
        text = from_bytes(data, cp_isolation=ENCODINGS + chinese, threshold=1).best()
        if text is None:
            raise self._not_text()
        return io.BytesIO(str(text).encode())


def _is_utf8(stream: IO[bytes]) -> bool:
    """UTF-8 is streamed as it is, so that a file of any size is never held whole."""
    stream.seek(0)
    try:
        for _ in codecs.iterdecode(iter(partial(stream.read, MEGABYTE), b""), "utf-8"):
            pass
    except UnicodeDecodeError:
        return False
    return True


@contextmanager
def open_source(path: FilePath, name: str | None = None) -> Iterator[Source]:
    """Open a file, a pipe or standard input (`-`), and unpack it if it is gzipped."""
    name = name or ("standard input" if path == "-" else Path(path).name)
    with ExitStack() as stack:
        try:
            stream: IO[bytes] = (
                sys.stdin.buffer if path == "-" else stack.enter_context(Path(path).open("rb"))
            )
            if not stream.seekable():
                stream = _copy(stream, stack.enter_context(tempfile.TemporaryFile()), name)
            if Source(stream, name).starts_with(b"\x1f\x8b"):
                stream.seek(0)
                spool = stack.enter_context(tempfile.TemporaryFile())
                stream = _copy(gzip.GzipFile(fileobj=stream), spool, name, packed=stream)
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise InputError(f"{name} is a damaged gzip file: {error}.") from error
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}.") from error
        source = Source(stream, name)
        check_size(name, packed=source.size, unpacked=source.size)
        yield source


def _copy(
    stream: IO[bytes] | gzip.GzipFile, spool: IO[bytes], name: str, packed: IO[bytes] | None = None
) -> IO[bytes]:
    while block := stream.read(MEGABYTE):
        spool.write(block)
        check_size(name, packed=(packed or spool).tell(), unpacked=spool.tell())
    return spool
