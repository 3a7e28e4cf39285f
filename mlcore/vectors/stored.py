"""A folder form of a vector set, which opens at once because nothing is read until it is used.

vectors.json   the format number, and the number of words and dimensions
words.npy      the words' UTF-8 bytes, end to end; starts.npy says where each begins
by_term.npy    the rows in order of their terms, to look words up by bisection
matrix.npy     the vectors, as float32; lengths.npy has their lengths
emotions.npy   optional: each word's valence and arousal; rated.npy is false where predicted
"""

import json
import os
import shutil
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, overload

import numpy as np
from numpy.typing import NDArray

from mlcore.errors import InputError
from mlcore.vectors.word_vectors import Emotions, Matrix, WordVectors, word_key

FORMAT = 1


class _PackedWords(Sequence[str]):
    def __init__(self, packed: NDArray[np.uint8], starts: NDArray[np.int64]) -> None:
        self.packed, self.starts = packed.data, starts

    def __len__(self) -> int:
        return len(self.starts) - 1

    @overload
    def __getitem__(self, index: int) -> str: ...
    @overload
    def __getitem__(self, index: slice) -> list[str]: ...
    def __getitem__(self, index: int | slice) -> str | list[str]:
        rows = range(len(self))[index]
        if isinstance(rows, range):
            return [self[row] for row in rows]
        return str(self.packed[self.starts[rows] : self.starts[rows + 1]], "utf-8")


@dataclass(frozen=True, eq=False, kw_only=True)
class _StoredVectors(WordVectors):
    by_term: Sequence[int] = field(repr=False)
    stored_lengths: Matrix = field(repr=False)

    def row(self, word: str) -> int | None:
        term = word_key(word)
        at = bisect_left(self.by_term, term, key=self._term)
        found = at < len(self) and self._term(self.by_term[at]) == term
        return int(self.by_term[at]) if found else None

    @cached_property
    def lengths(self) -> Matrix:
        return self.stored_lengths

    def _term(self, row: int) -> str:
        return word_key(self.words[row])


def store_vectors(vectors: WordVectors, folder: Path | str) -> None:
    """Make `folder`, whole or not at all. It must be new or empty: others may have a set open."""
    folder = Path(folder)
    encoded = [word.encode() for word in vectors.words]
    word_terms = list(map(word_key, vectors.words))
    arrays: dict[str, NDArray[Any]] = {
        "words": np.frombuffer(b"".join(encoded), np.uint8),
        "starts": np.cumsum([0, *map(len, encoded)], dtype=np.int64),
        "by_term": np.array(sorted(range(len(vectors)), key=word_terms.__getitem__), np.int64),
        "matrix": np.ascontiguousarray(vectors.matrix, np.float32),
        "lengths": vectors.lengths,
    }
    if vectors.emotions:
        arrays |= {"emotions": vectors.emotions.values, "rated": vectors.emotions.rated}
    facts = {
        "format": FORMAT,
        "words": len(vectors),
        "dimensions": vectors.dimensions,
        "emotions": vectors.emotions is not None,
    }
    draft = folder.parent / f".{folder.name}.{os.getpid()}.part"
    try:
        draft.mkdir(parents=True, exist_ok=True)
        for name, array in arrays.items():
            np.save(draft / f"{name}.npy", array, allow_pickle=False)
        (draft / "vectors.json").write_text(json.dumps(facts))
        draft.rename(folder)
    except OSError as error:
        raise InputError(f"Cannot store vectors in {folder}: {error.strerror}.") from None
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def open_vectors(folder: Path | str) -> WordVectors:
    """The set in `folder`, memory-mapped, so that processes share one copy."""
    folder = Path(folder)

    def mapped(name: str, *shape: int) -> Any:
        array = np.load(folder / f"{name}.npy", mmap_mode="r", allow_pickle=False)
        if array.shape != shape:
            raise ValueError(f"{name}.npy does not match vectors.json")
        return np.asarray(array)

    try:
        facts = json.loads((folder / "vectors.json").read_bytes())
        if facts["format"] != FORMAT:
            raise ValueError(f"its format is {facts['format']}, and this release reads {FORMAT}")
        size = facts["words"]
        starts = mapped("starts", size + 1)
        emotions = None
        if facts["emotions"]:
            emotions = Emotions(mapped("emotions", size, 2), mapped("rated", size))
        return _StoredVectors(
            _PackedWords(mapped("words", starts[-1]), starts),
            mapped("matrix", size, facts["dimensions"]),
            emotions,
            by_term=mapped("by_term", size),
            stored_lengths=mapped("lengths", size),
        )
    except (OSError, EOFError, ValueError, LookupError, TypeError) as error:
        raise InputError(f"{folder} is not a whole set of stored vectors: {error}.") from None
