"""Small files that would take gigabytes to read, each made in a moment."""

import bz2
import gzip
import io
import struct
import zlib
from functools import cache
from zipfile import ZIP_BZIP2, ZIP_DEFLATED, ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import soundfile
from xlsxwriter import Workbook

MB = 1 << 20
STUDY_HEADER = "moodcrowd-study.json"


def gzipped(start, piece, megabytes, end=b""):
    return (
        gzip.compress(start)
        + gzip.compress(piece * (MB // len(piece))) * megabytes
        + gzip.compress(end)
    )


def zipped(members, method=ZIP_DEFLATED):
    file = io.BytesIO()
    with ZipFile(file, "w", method) as archive:
        for name, content in members.items():
            archive.writestr(name, content)
    return file.getvalue()


def zip_of_zeros(name, *, declared, megabytes=2000, method=ZIP_DEFLATED):
    """One member, which says that it holds `declared` bytes."""
    if method == ZIP_BZIP2:
        packed = bz2.compress(bytes(40 * MB))
    else:
        packer = zlib.compressobj(wbits=-15)
        packed = (packer.compress(bytes(MB)) + packer.flush(zlib.Z_FULL_FLUSH)) * megabytes
    content = bytearray(zipped({name: packed}, method=0))
    entry = content.rindex(b"PK\x01\x02")
    for method_at in (8, entry + 10):
        struct.pack_into("<H", content, method_at, method)
        struct.pack_into("<I", content, method_at + 14, declared)
    return bytes(content)


def padded_zip():
    """Zeros that gzip removes make the zip large enough for what it holds."""
    file = io.BytesIO(zip_of_zeros("a.json", declared=1000 * MB, megabytes=1000))
    with ZipFile(file, "a") as archive:
        archive.writestr("padding", bytes(4 * MB))
    return gzip.compress(file.getvalue())


def workbook(cells):
    file = io.BytesIO()
    with Workbook(file) as book:
        sheet = book.add_worksheet()
        for cell in [(0, 0, "text"), *cells]:
            sheet.write_string(*cell)
    return file.getvalue()


def with_long_text(book):
    with ZipFile(io.BytesIO(book)) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped({name: part.replace(b"LONG", b"a" * 900_000) for name, part in parts.items()})


def parquet(texts, **options):
    file = io.BytesIO()
    pq.write_table(pa.table({"text": texts}), file, compression="zstd", **options)
    return file.getvalue()


def repeated(text, times):
    return pa.DictionaryArray.from_arrays(np.zeros(times, np.int8), [text])


@cache
def bombs():
    names = ",".join(["text", *(f"c{number}" for number in range(4000))])
    long_texts = repeated("a" * 900_000, 4000)
    in_lists = pa.ListArray.from_arrays(np.arange(4001, dtype=np.int32), long_texts)
    shared = with_long_text(workbook((row, 0, "LONG") for row in range(1, 4000)))
    return {
        "ratio.csv.gz": gzipped(b"text\n", b"a b\n", 1500),
        "rows.csv.gz": gzipped(b"item,text\n", b"a\n", 30),
        "lines.txt.gz": gzipped(b"Just one text here\n", b"\n", 30),
        "objects.json.gz": gzipped(b'[{"tags": []},', b"{},", 30, b"{}]"),
        "vectors.txt.gz": gzipped(b"", b"a" + b" 0" * 1000 + b"\n", 1500),
        "short-rows.csv": f"{names}\n".encode() + b"a\n" * 200_000,
        "deep.json": b"[" * 1_000_000,
        "deep.jsonl": b'{"text": "a", "x": ' + b'{"a":' * 500 + b"1" + b"}" * 501,
        "ratio.zip": zip_of_zeros("a.csv", declared=2000 * MB),
        "lying.zip": zip_of_zeros("a.csv", declared=1000),
        "lying-songs.zip": zip_of_zeros("a.json", declared=1000),
        "bzip2.zip": zip_of_zeros("a.csv", declared=1000, method=ZIP_BZIP2),
        "padded.zip.gz": padded_zip(),
        "nested.zip": zipped({"a.csv": zip_of_zeros("a.csv", declared=2000 * MB)}),
        "audio.zip": zip_of_zeros("a.wav", declared=2000 * MB),
        "study.zip": zip_of_zeros(STUDY_HEADER, declared=2000 * MB),
        "lying-study.zip": zip_of_zeros(STUDY_HEADER, declared=1000),
        "ratio.xlsx": zip_of_zeros("xl/workbook.xml", declared=2000 * MB),
        "far-cell.xlsx": workbook([(1_000_000, 4000, "x")]),
        "shared-text.xlsx": shared,
        "workbook.zip": zipped({"a.xlsx": shared}),
        "repeats.parquet": parquet(long_texts),
        "lists.parquet": parquet(in_lists, store_schema=False),
        "rows.parquet": parquet(repeated("a", 8_000_000)),
    }


def many_channels():
    file = io.BytesIO()
    with soundfile.SoundFile(file, "w", 48_000, 255, format="OGG") as audio:
        audio.write(np.zeros((4800, 255), np.float32))
    return file.getvalue()
