"""Analogies: is d the word nearest to b − a + c? (Mikolov et al. 2013)"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from mlcore.tables import Role, Shape
from mlcore.vectors.word_vectors import WordVectors, unit_rows

QUESTIONS = Shape(
    "analogies",
    tuple(Role(name, (f"word{place}",), "id") for place, name in enumerate("abcd", start=1)),
)
# Published figures search this many of the most frequent words.
CANDIDATES = 30_000
BATCH = 500


@dataclass(frozen=True)
class Analogies:
    """`accuracy` is over the `covered` questions, whose four words are all candidates."""

    accuracy: float | None
    covered: int
    questions: int


def solve_analogies(
    vectors: WordVectors, questions: Iterable[tuple[str, str, str, str]]
) -> Analogies:
    asked = vectors.rows(word for question in questions for word in question).reshape(-1, 4)
    covered = asked[((asked >= 0) & (asked < CANDIDATES)).all(axis=1)]
    unit = unit_rows(vectors.matrix[:CANDIDATES])
    # In a set that keeps letter case, "King" must not pass for another word than "king".
    respelt = np.flatnonzero(vectors.rows(vectors.words[:CANDIDATES]) != np.arange(len(unit)))
    right = 0
    for start in range(0, len(covered), BATCH):
        batch = covered[start : start + BATCH]
        a, b, c, d = batch.T
        scores = (unit[b] - unit[a] + unit[c]) @ unit.T
        scores[:, respelt] = -np.inf
        np.put_along_axis(scores, batch[:, :3], -np.inf, axis=1)
        right += int((scores.argmax(axis=1) == d).sum())
    return Analogies(right / len(covered) if len(covered) else None, len(covered), len(asked))
