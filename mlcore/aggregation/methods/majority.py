"""Majority vote. A label's probability is its share of the item's votes."""

from mlcore.aggregation.evidence import Evidence
from mlcore.aggregation.ids import Floats
from mlcore.aggregation.inference import vote_shares


def estimate(evidence: Evidence) -> Floats:
    return vote_shares(evidence)
