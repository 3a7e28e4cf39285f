"""What decided a label, so that one that had no majority is never taken for one that had."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from mlcore.aggregation.evidence import Evidence
from mlcore.aggregation.ids import Codes, Flags

VOTES = "votes"
"""It has more votes than any other."""
RECORDS = "records"
"""It has no lead in votes, but those who gave it are right more often."""
CLASSIFIER = "classifier"
"""It has no lead in votes, but the classifier prefers it to the labels with the most."""
GOLD = "gold"
TIE = ""
DECIDERS = pd.Index([TIE, GOLD, VOTES, CLASSIFIER, RECORDS])


def deciders(evidence: Evidence, best: Codes, tie: Flags) -> pd.Index:
    """By item, given each one's best label."""
    rivals, each = np.array(evidence.counts.T), np.arange(len(best))
    own = rivals[best, each]
    rivals[best, each] = -1
    most = rivals.max(axis=0, initial=-1)
    preferred = np.zeros(len(best), bool)
    if (prior := evidence.prior) is not None:
        preferred = prior[each, best] > np.where(rivals == most, prior.T, 0).max(axis=0)
    cases = [tie, evidence.known >= 0, own > most, preferred]
    return DECIDERS.take(np.select(cases, list(range(len(cases))), len(cases)))


def of_parts(parts: Iterable[str]) -> str:
    """For a set of labels or of spans, whose parts are decided one by one."""
    found = set(parts)
    return next((decider for decider in (TIE, RECORDS, GOLD) if decider in found), VOTES)
