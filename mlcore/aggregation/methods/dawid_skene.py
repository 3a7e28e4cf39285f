"""Dawid and Skene (1979): each annotator has a confusion matrix.

    P(true = k | votes)  ∝  share[k] * Π confusion[annotator, k, vote]

Shares and matrices are fitted by expectation-maximisation, from the majority vote.
"""

import numpy as np

from mlcore.aggregation import inference
from mlcore.aggregation.evidence import Evidence
from mlcore.aggregation.ids import Floats
from mlcore.errors import InputError

# Keeps a mistake that an annotator has not yet made from being impossible.
SMOOTHING = 0.01
MAX_MATRIX_CELLS = 50_000_000


def estimate(evidence: Evidence) -> Floats:
    if len(evidence.annotators) * len(evidence.labels) ** 2 > MAX_MATRIX_CELLS:
        raise InputError("There are too many labels for a matrix an annotator: use one-coin.")

    def step(probabilities: Floats) -> Floats:
        counts = inference.confusion_counts(evidence, probabilities)
        confusion = inference.normalise(counts + SMOOTHING)
        likelihood = inference.log_likelihood(evidence, np.log(confusion))
        return likelihood + inference.log_label_shares(probabilities)

    return inference.converge(evidence, step)
