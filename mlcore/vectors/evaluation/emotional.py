"""Emotional similarity: do a word's neighbours feel as it does?"""

from dataclasses import dataclass

import numpy as np

from mlcore.errors import InputError
from mlcore.vectors.emotion.ratings import RatedRows
from mlcore.vectors.word_vectors import Matrix, Rows, WordVectors, highest, unit_rows

NEIGHBOURS = 10
COSINES_A_BATCH = 20_000_000


@dataclass(frozen=True)
class EmotionalSimilarity:
    """Over the `pairs` of a word and one of its ten neighbours that has norms. Lower is better.

    A word is clearly positive or negative when its valence is a standard deviation from the mean.

    opposite           the share of clear words' neighbours on the other side of the mean
    clearly_opposite   the share that are on the other side, and clear too
    divergence         the mean symmetrised Kullback-Leibler divergence of word and neighbour
    """

    opposite: float | None
    clearly_opposite: float | None
    divergence: float | None
    words: int
    pairs: int


def emotional_similarity(
    vectors: WordVectors, rated: RatedRows, taught: Rows | None = None
) -> EmotionalSimilarity:
    """Words in the rows `taught` count as neighbours, but their own neighbours are not judged."""
    judged = np.flatnonzero(~np.isin(rated.rows, [] if taught is None else taught))
    if not len(judged):
        raise InputError("Every rated word was taught, so none is left to judge by.")
    place_of_row = np.full(len(vectors), -1)
    place_of_row[rated.rows] = np.arange(len(rated))
    near = place_of_row[_nearest(vectors, rated.rows[judged])]
    word, neighbour = judged[np.nonzero(near >= 0)[0]], near[near >= 0]

    valence = rated.values[:, 0]
    standard = (valence - valence.mean()) / valence.std()
    alike = (standard[neighbour] * np.sign(standard[word]))[np.abs(standard[word]) >= 1]
    return EmotionalSimilarity(
        float((alike < 0).mean()) if len(alike) else None,
        float((alike <= -1).mean()) if len(alike) else None,
        _divergence(rated.values, word, neighbour) if len(word) else None,
        len(judged),
        len(word),
    )


def _nearest(vectors: WordVectors, rows: Rows) -> Rows:
    found = []
    for batch in np.array_split(rows, 1 + len(rows) * len(vectors) // COSINES_A_BATCH):
        cosines = vectors.cosines(unit_rows(vectors.matrix[batch]))
        cosines[np.arange(len(batch)), batch] = -np.inf
        found.append(highest(cosines, NEIGHBOURS))
    return np.concatenate(found)


def _divergence(norms: Matrix, word: Rows, neighbour: Rows) -> float:
    """Each norm is read as the chance of "high" against "low", from .05 to .95 over its range."""
    chance = 0.05 + 0.9 * (norms - norms.min(axis=0)) / np.ptp(norms, axis=0)
    odds = np.log(chance / (1 - chance))
    both_ways = (chance[word] - chance[neighbour]) * (odds[word] - odds[neighbour])
    return float(both_ways.sum(axis=-1).mean() / 2)
