"""Confidence that allows for the errors that annotators share.

Models of annotators take votes to be independent, but a misleading item misleads everyone. So an
item's scores are divided by the design effect of its n votes, 1 + correlation * (n - 1). That
changes no label. Known items, where there are any, then correct the correlation and the scale.
"""

import numpy as np

from mlcore.aggregation.evidence import Evidence
from mlcore.aggregation.ids import Codes, Floats
from mlcore.aggregation.inference import softmax

# Fitted on real crowds whose errors are seen to cluster; the second is for when votes cannot tell.
CLUSTERED = 0.45
UNTESTED = 0.25
# Residual correlations up to the first arise from fitting alone; real crowds reach the second.
RESIDUAL_RANGE = 0.008, 0.028
TELLING_VOTES = 4
MAX_SAMPLE = 5_000


def shared_error(evidence: Evidence, probabilities: Floats, confusion: Floats) -> float:
    """The correlation to assume, from whether votes on one item are right and wrong together.

    A fitted model absorbs the clustering of up to three votes, so only deeper items can show it.
    """
    rows = slice(None, None, len(evidence.items) // MAX_SAMPLE + 1)
    votes, incidence = evidence.votes[rows], evidence.incidence[rows]
    deep = votes[votes >= TELLING_VOTES].sum()
    if not deep:
        return UNTESTED
    size = len(evidence.labels)
    right = confusion.diagonal(0, 1, 2)[:, None, :]

    def over_pairs(by_vote: Floats) -> Floats:
        table = by_vote.reshape(-1, size)
        products = (incidence @ table) ** 2 - incidence @ table**2
        return np.asarray(np.einsum("ik,ik->i", products, probabilities[rows]))

    together = over_pairs(np.eye(size) - right)
    at_most = over_pairs(np.repeat(np.sqrt(right * (1 - right)), size, axis=1)).sum()
    # One standard error is added, so that only firm evidence of independence is believed.
    residual = (together.sum() + np.linalg.norm(together)) / at_most
    measured = np.interp(residual, RESIDUAL_RANGE, [0, CLUSTERED])
    trust = deep / (deep + 200 + 0.1 * votes.sum())
    return float(trust * measured + (1 - trust) * UNTESTED)


def calibrate(evidence: Evidence, scores: Floats, correlation: float | None) -> Floats:
    extra_votes = np.maximum(evidence.votes - 1, 0)[:, None]
    scale, correlation = 1.0, UNTESTED if correlation is None else correlation
    rows = evidence.known_items[evidence.votes[evidence.known_items] > 0]
    if len(rows):
        rows = rows[:: len(rows) // MAX_SAMPLE + 1]
        scale, correlation = _corrected(evidence, scores, extra_votes, rows, correlation)
    return softmax(scores * (scale / (1 + correlation * extra_votes)))


def _corrected(
    evidence: Evidence, scores: Floats, extra_votes: Codes, rows: Codes, assumed: float
) -> tuple[float, float]:
    """The posterior mean scale and correlation over a grid, given the known items' true labels."""
    log_scales, roots = np.repeat(np.linspace(-1.5, 0.75, 10), 9), np.tile(np.linspace(0, 1, 9), 10)
    belief = -0.5 * (log_scales / 0.3) ** 2 - 0.5 * ((roots - np.sqrt(assumed)) / 0.25) ** 2
    known_scores, extra = scores[rows], extra_votes[rows]
    truth = np.arange(len(rows)), evidence.known[rows]
    for point, (log_scale, root) in enumerate(zip(log_scales, roots, strict=True)):
        probabilities = softmax(known_scores * (np.exp(log_scale) / (1 + root**2 * extra)))
        belief[point] += np.log(probabilities[truth] + 0.001).sum()
    weights = softmax(belief[None])[0]
    return float(np.exp(weights @ log_scales)), float(weights @ roots) ** 2
