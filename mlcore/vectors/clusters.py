"""How well clusters of tags, such as a folksonomy's moods, hold together (Çano 2018, 3.3)."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from mlcore.vectors.growth import Proposal, propose_terms
from mlcore.vectors.neighbours import directions
from mlcore.vectors.word_vectors import WordVectors


@dataclass(frozen=True)
class Cluster:
    """Figures are None where too few tags have vectors.

    cohesion     the mean cosine between two of its tags; higher is better
    separation   cohesion, less its similarity to the nearest other cluster; higher is better
    similarity   the mean cosine between its tags and those of each other cluster
    misfits      tags that are closer to another cluster than to their own, with that cluster
    missing      tags that have no vector, and count in no figure
    """

    cohesion: float | None
    separation: float | None
    similarity: dict[str, float]
    misfits: dict[str, str]
    missing: list[str]
    suggestions: list[Proposal]


@dataclass(frozen=True)
class ClusterScores:
    """`cohesion` and `separation` are means over the clusters."""

    cohesion: float | None
    separation: float | None
    clusters: dict[str, Cluster]


def score_clusters(
    vectors: WordVectors,
    clusters: Mapping[str, Iterable[str]],
    *,
    suggest: int = 10,
    among: Iterable[str] | None = None,
    exclude: Iterable[str] = (),
) -> ClusterScores:
    """Score each cluster, and suggest tags for it from `among` or else the whole vocabulary."""
    tags = {name: list(dict.fromkeys(members)) for name, members in clusters.items()}
    known = {name: directions(vectors, members) for name, members in tags.items()}
    centres = {name: units.mean(axis=0) for name, (found, units) in known.items() if found}
    proposals = (
        propose_terms(vectors, tags, top=suggest, among=among, exclude=exclude) if centres else {}
    )

    scored = {}
    for name, (found, units) in known.items():
        others = {other: units @ centre for other, centre in centres.items() if other != name}
        similarity = {other: float(to.mean()) for other, to in others.items()} if found else {}
        cohesion, separation, misfits = None, None, {}
        if len(found) > 1:
            cosines = units @ units.T
            to_own = (cosines.sum(axis=1) - np.diag(cosines)) / (len(found) - 1)
            cohesion = float(to_own.mean())
            separation = cohesion - max(similarity.values()) if others else None
            for at, tag in enumerate(found if others else ()):
                closeness, nearest = max((to[at], other) for other, to in others.items())
                if closeness > to_own[at]:
                    misfits[tag] = nearest
        missing = [tag for tag in tags[name] if tag not in found]
        suggestions = proposals.get(name, [])
        scored[name] = Cluster(cohesion, separation, similarity, misfits, missing, suggestions)
    return ClusterScores(
        _mean(cluster.cohesion for cluster in scored.values()),
        _mean(cluster.separation for cluster in scored.values()),
        scored,
    )


def _mean(figures: Iterable[float | None]) -> float | None:
    known = [figure for figure in figures if figure is not None]
    return fmean(known) if known else None
