"""One number an annotator: they are right with probability `skill`, and else err evenly.

A vote adds log(skill * (labels - 1) / (1 - skill)) to its label's score.
"""

import numpy as np

from mlcore.aggregation import inference
from mlcore.aggregation.evidence import Evidence
from mlcore.aggregation.ids import Floats

# Everyone starts as if they had given three right answers and a wrong one.
RIGHT, WRONG = 3.0, 1.0


def estimate(evidence: Evidence) -> Floats:
    size = len(evidence.labels)
    cells = evidence.item * size + evidence.label
    checked = evidence.checked[evidence.item]
    answers = np.bincount(evidence.annotator, checked)

    def step(probabilities: Floats) -> Floats:
        right = np.bincount(evidence.annotator, probabilities.ravel()[cells] * checked)
        weight = np.log((right + RIGHT) * (size - 1) / (answers - right + WRONG))
        scores = np.bincount(cells, weight[evidence.annotator], probabilities.size)
        return scores.reshape(-1, size).astype(float)

    return inference.converge(evidence, step)
