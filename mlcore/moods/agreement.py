"""How often one source of labels agrees with another, and how sure that figure is."""

import math
from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple


class Agreement(NamedTuple):
    """Shares are None where there is nothing to divide by."""

    labelled: int
    coverage: float | None
    accuracy: float | None
    low: float | None  # Wilson's 95% interval.
    high: float | None
    majority: float | None  # The accuracy of the commonest reference label on the same rows.


def agreement(labels: Iterable[str | None], reference: Iterable[str]) -> Agreement:
    """Score `labels` against `reference`. An empty label or None is an abstention."""
    return agreement_of(Counter(zip(labels, reference, strict=True)))


def agreement_of(pairs: Counter[tuple[str | None, str]]) -> Agreement:
    """From the number of rows with each label and reference label."""
    truths: Counter[str] = Counter()
    for (label, truth), count in pairs.items():
        truths[truth] += count if label else 0
    size = truths.total()
    if not size:
        return Agreement(0, 0.0 if pairs else None, None, None, None, None)
    right = sum(count for (label, truth), count in pairs.items() if label == truth)
    z = 1.96
    centre = (right + z**2 / 2) / (size + z**2)
    margin = z * math.sqrt(right * (size - right) / size + z**2 / 4) / (size + z**2)
    low, high = max(0.0, centre - margin), min(1.0, centre + margin)
    return Agreement(
        size, size / pairs.total(), right / size, low, high, max(truths.values()) / size
    )
