"""The default: one skill an annotator, and the plain count while there is little to go on."""

from mlcore.aggregation import inference
from mlcore.aggregation.evidence import Evidence
from mlcore.aggregation.ids import Floats
from mlcore.aggregation.methods import one_coin


def estimate(evidence: Evidence) -> Floats:
    if evidence.votes[evidence.checked].sum() < 200:
        return inference.softmax(1.3 * evidence.counts)
    return one_coin.estimate(evidence)
