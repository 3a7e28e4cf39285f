"""Where two sources agree and where they do not."""

from collections import Counter
from typing import Any

from django.db.models import Count, Q, QuerySet

from mlcore.moods.agreement import agreement_of
from mlcore.moods.folksonomy import MOODS, POLARITY
from recommend.moods.models import Label, Source

POLARITIES = ("positive", "negative")
LABELS = (*MOODS, *POLARITIES)


def polarity(label: str) -> str:
    return POLARITY.get(label, label)


def meaning(label: str) -> list[str]:
    """The labels that count as `label`: happy and relaxed are positive too."""
    return [other for other in LABELS if label in (other, polarity(other))]


def by_polarity(*sources: Source) -> bool:
    """Whether one of them says no more than positive or negative."""
    return any(source.counts and set(source.counts).isdisjoint(MOODS) for source in sources)


def compare(first: Source, second: Source) -> dict[str, Any]:
    """A confusion matrix with a row for each of `first`'s labels, and how often they agree."""
    names = POLARITIES if by_polarity(first, second) else MOODS
    both = first.labels.filter(track__labels__source=second)
    pairs: Counter[tuple[str | None, str]] = Counter()
    for one, other, tracks in both.values_list("mood", "track__labels__mood").annotate(Count("pk")):
        if names == POLARITIES:
            one, other = polarity(one), polarity(other)
        if one in names and other in names:
            pairs[one, other] += tracks
    score = agreement_of(pairs)
    return {
        "labels": names,
        "matrix": [[pairs[one, other] for other in names] for one in names],
        "tracks": score.labelled,
        "disagreements": sum(tracks for (one, other), tracks in pairs.items() if one != other),
        **{name: getattr(score, name) for name in ("accuracy", "low", "high", "majority")},
    }


def disagreements(first: Source, second: Source) -> QuerySet[Label]:
    """`first`'s labels that lie off the diagonal of the two sources' matrix."""
    names = POLARITIES if by_polarity(first, second) else MOODS
    clash = Q()
    for name in names:
        others = [label for other in names if other != name for label in meaning(other)]
        clash |= Q(mood__in=meaning(name), track__labels__mood__in=others)
    return first.labels.filter(clash, track__labels__source=second)
