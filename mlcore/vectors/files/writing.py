"""Write word2vec text, word2vec binary and GloVe files, each also gzipped."""

import gzip
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import BinaryIO

import numpy as np
import orjson

from mlcore.affect.unrated import worth_rating
from mlcore.errors import InputError
from mlcore.vectors.emotion.ratings import Rating
from mlcore.vectors.word_vectors import WordVectors
from mlcore.writers import WRITERS

FORMATS = ("word2vec", "binary", "glove")
NORM_COLUMNS = {"word": str, "valence": float, "arousal": float, "rated": bool}
NormRow = tuple[str, float, float, bool]


def write_vectors(vectors: WordVectors, path: Path | str, form: str | None = None) -> None:
    """Write one of `FORMATS`: by default binary for `.bin` and word2vec text otherwise."""
    name = Path(path).name.lower()
    form = form or ("binary" if name.endswith((".bin", ".bin.gz")) else "word2vec")
    with replacing(Path(path)) as file:
        file.writelines(vector_lines(vectors, form))


def write_norms(vectors: WordVectors, path: Path | str, given: Iterable[Rating] = ()) -> None:
    """A CSV of `word,valence,arousal,rated`, which serves wherever norms are read."""
    with replacing(Path(path)) as file:
        file.writelines(WRITERS["csv"].write(NORM_COLUMNS, norm_rows(vectors, given)))


def norm_rows(vectors: WordVectors, given: Iterable[Rating] = ()) -> list[NormRow]:
    """The rated words, with any of `given` that have no vector, and the predictions worth using."""
    emotions, given = vectors.known_emotions(), list(given)
    valence, arousal = emotions.values.astype(float).round(4).T.tolist()
    rows: list[NormRow] = list(
        zip(vectors.words, valence, arousal, emotions.rated.tolist(), strict=True)
    )
    found = vectors.rows(word for word, _, _ in given)
    rows += [(*rating, True) for rating, row in zip(given, found, strict=True) if row < 0]
    useful = worth_rating(vectors.words, (word for word, _, _, rated in rows if rated))
    return [row for row in rows if row[3] or row[0] in useful]


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO | gzip.GzipFile]:
    """A file that is already there is replaced only once the new one is whole."""
    in_place = path.is_symlink() or (path.exists() and not path.is_file())  # Such as a pipe.
    draft = path if in_place else path.with_name(f".{path.name}.part")
    try:
        with draft.open("wb") as file:
            if path.suffix.lower() == ".gz":
                with gzip.GzipFile("", "wb", compresslevel=1, fileobj=file, mtime=0) as packed:
                    yield packed
            else:
                yield file
        if not in_place:
            draft.replace(path)
    except OSError as error:
        raise InputError(f"Cannot write {path}: {error.strerror}.") from None
    finally:
        if not in_place and draft.exists():
            draft.unlink()


def vector_lines(vectors: WordVectors, form: str, rows: slice = slice(None)) -> Iterator[bytes]:
    """The lines of a file, or just those of some `rows`. The header goes with the first row."""
    if form not in FORMATS:
        raise InputError(f"Unknown vector format {form!r}: choose from {', '.join(FORMATS)}.")
    if form != "glove" and not rows.start:
        yield b"%d %d\n" % vectors.matrix.shape
    matrix = np.ascontiguousarray(vectors.matrix[rows], "<f4")
    for word, row in zip(vectors.words[rows], matrix, strict=True):
        if form == "binary":
            numbers = row.tobytes()
        else:
            # orjson prints the shortest digits that read back exactly, and far faster than repr.
            numbers = orjson.dumps(row, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b",", b" ")
        # Other tools end a word at its first space.
        yield b"%b %b\n" % (b"_".join(word.encode().split()), numbers)
