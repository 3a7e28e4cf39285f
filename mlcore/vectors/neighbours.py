"""What pages show of a vector set: a word's neighbours, and the vocabulary's emotions."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from mlcore.errors import InputError
from mlcore.text.tokens import terms
from mlcore.vectors.word_vectors import Matrix, WordVectors, highest, unit_rows


class Neighbour(NamedTuple):
    """`valence` and `arousal` are None in a set that knows no emotion."""

    word: str
    similarity: float
    valence: float | None
    arousal: float | None


class MapPoint(NamedTuple):
    word: str
    valence: float
    arousal: float
    rated: bool


def rows_of_phrase(vectors: WordVectors, phrase: str) -> list[int]:
    """A phrase's own row, else those of its words. Empty if any word has no vector."""
    if (row := vectors.row(phrase)) is not None:
        return [row]
    rows = vectors.rows(terms(phrase))
    return rows.tolist() if (rows >= 0).all() else []


def direction(vectors: WordVectors, phrase: str) -> Matrix | None:
    """The unit vector of a word, or the mean direction of a phrase's words."""
    rows = rows_of_phrase(vectors, phrase)
    return unit_rows(unit_rows(vectors.matrix[rows]).mean(axis=0)) if rows else None


def directions(vectors: WordVectors, phrases: Iterable[str]) -> tuple[list[str], Matrix]:
    """Those of `phrases` that have a direction, and their directions."""
    found = {text: unit for text in phrases if (unit := direction(vectors, text)) is not None}
    return list(found), np.array(list(found.values()), np.float32).reshape(-1, vectors.dimensions)


def neighbours(vectors: WordVectors, phrase: str, top: int = 10) -> list[Neighbour]:
    """The words closest by cosine to a word or phrase, closest first."""
    if (unit := direction(vectors, phrase)) is None:
        raise InputError(f"{phrase!r} is not among the words of these vectors.", field="word")
    cosines, own = vectors.cosines(unit), rows_of_phrase(vectors, phrase)
    rows = [row for row in highest(cosines, top + len(own)).tolist() if row not in own][:top]
    found = []
    for row in rows:
        feeling = vectors.emotions.values[row].tolist() if vectors.emotions else (None, None)
        found.append(Neighbour(vectors.words[row], float(cosines[row]), *feeling))
    return found


def emotion_map(
    vectors: WordVectors, words: Iterable[str] | None = None, top: int = 500
) -> list[MapPoint]:
    """Where `words` lie in the valence-arousal plane; by default, the `top` most frequent."""
    emotions = vectors.known_emotions()
    values, rated = emotions.values, emotions.rated
    rows = range(min(top, len(vectors))) if words is None else vectors.rows(words).tolist()
    return [
        MapPoint(vectors.words[row], float(values[row, 0]), float(values[row, 1]), bool(rated[row]))
        for row in rows
        if row >= 0
    ]
