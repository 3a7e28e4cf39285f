"""Write word2vec text, word2vec binary and GloVe files, each also gzipped."""

import gzip
from pathlib import Path
from typing import BinaryIO

import numpy as np
import orjson

from mlcore.errors import InputError
from mlcore.vectors.word_vectors import WordVectors

FORMATS = ("word2vec", "binary", "glove")


def write_vectors(vectors: WordVectors, path: Path | str, form: str | None = None) -> None:
    """Write one of `FORMATS`: by default binary for `.bin` and word2vec text otherwise.

    A file that is already there is replaced only once the new one is whole.
    """
    path = Path(path)
    name = path.name.lower()
    form = form or ("binary" if name.endswith((".bin", ".bin.gz")) else "word2vec")
    in_place = path.exists() and not path.is_file()  # A pipe or a device.
    draft = path if in_place else path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            if name.endswith(".gz"):
                with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed:
                    dump_vectors(vectors, packed, form)
            else:
                dump_vectors(vectors, file, form)
        if not in_place:
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if not in_place and draft.exists():
            draft.unlink()


def dump_vectors(vectors: WordVectors, file: BinaryIO | gzip.GzipFile, form: str) -> None:
    if form not in FORMATS:
        raise InputError(f"Unknown vector format {form!r}: choose from {', '.join(FORMATS)}.")
    if form != "glove":
        file.write(b"%d %d\n" % vectors.matrix.shape)
    for word, row in zip(vectors.words, np.ascontiguousarray(vectors.matrix, "<f4"), strict=True):
        if form == "binary":
            numbers = row.tobytes()
        else:
            # orjson prints the shortest digits that read back exactly, and far faster than repr.
            numbers = orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b",", b" ")
        # Other tools end a word at its first space.
        file.write(b"%b %b\n" % (b"_".join(word.encode().split()), numbers))
