"""Propose new terms for a labelled lexicon, for a crowd to confirm.

Each label gets the linear discriminant that tells its terms from common words. Plain nearness to
a label's terms would propose common words, which are near everything, and the terms' opposites.
"""

from collections.abc import Iterable, Mapping
from itertools import islice
from typing import NamedTuple

import numpy as np

from mlcore.errors import InputError
from mlcore.text.tokens import as_term, terms
from mlcore.vectors.neighbours import directions
from mlcore.vectors.word_vectors import Matrix, WordVectors, unit_rows

COMMON_WORDS = 5000
RIVAL_WEIGHT = 0.5


class Proposal(NamedTuple):
    """`score` is in standard deviations above common words. `like` is the closest known term."""

    term: str
    score: float
    like: str


def propose_terms(
    vectors: WordVectors,
    lexicon: Mapping[str, Iterable[str]],
    *,
    top: int = 20,
    among: Iterable[str] | None = None,
    exclude: Iterable[str] = (),
) -> dict[str, list[Proposal]]:
    """The best new terms for each label of `lexicon`, best first; none is offered to two labels.

    `among` limits them, say to a study's own words. `exclude` is for what the crowd has refused.
    """
    lexicon = {label: list(members) for label, members in lexicon.items()}
    seeds = {label: directions(vectors, members) for label, members in lexicon.items()}
    seeds = {label: known for label, known in seeds.items() if known[0]}
    if not seeds:
        raise InputError("None of the lexicon's terms has a vector: use vectors of its language.")
    taken = {as_term(term) for members in (*lexicon.values(), exclude) for term in members}

    scores = _scores(vectors, np.array([units.mean(axis=0) for _, units in seeds.values()]))
    rows = np.arange(len(vectors)) if among is None else np.unique(vectors.rows(among))
    rows = rows[rows >= 0]
    best = scores[:, rows].argmax(axis=0)

    proposals: dict[str, list[Proposal]] = {label: [] for label in lexicon}
    for at, (label, (known, units)) in enumerate(seeds.items()):
        own = rows[(best == at) & (scores[at, rows] > 0)]
        margin = scores[at, own] - RIVAL_WEIGHT * np.delete(scores[:, own], at, 0).max(0, initial=0)
        order = np.argsort(-margin, kind="stable")
        fresh = (place for place in order if _is_new(vectors, own[place], taken))
        for place in islice(fresh, max(top, 0)):
            row = own[place]
            like = known[(units @ vectors.matrix[row]).argmax()]
            term = as_term(vectors.words[row])
            proposals[label].append(Proposal(term, float(margin[place]), like))
    return proposals


def _scores(vectors: WordVectors, centres: Matrix) -> Matrix:
    """Every word's standard score on each label's discriminant."""
    common = unit_rows(vectors.matrix[:COMMON_WORDS])
    mean = common.mean(axis=0)
    spread = (common - mean).T @ (common - mean) / len(common)
    shrunk = spread + np.eye(len(mean), dtype=np.float32) * (spread.trace() / len(mean) + 1e-9)
    scores = vectors.cosines(np.linalg.solve(shrunk, (centres - mean).T).T.astype(np.float32))
    usual = scores[:, :COMMON_WORDS]
    standard = (scores - usual.mean(axis=1)[:, None]) / (usual.std(axis=1)[:, None] + 1e-9)
    return np.asarray(standard, np.float32)


def _is_new(vectors: WordVectors, row: int, taken: set[str]) -> bool:
    """Whether a row is something that a lexicon could count, and does not yet."""
    word = vectors.words[row]
    term = as_term(word)
    usable = terms(word) == [term] and not term[0].isdigit() and not term.startswith(("@", "http"))
    return usable and term not in taken and vectors.row(word) == row
