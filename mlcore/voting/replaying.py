"""Run the vote policy on recorded votes, as if each had to be bought."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np
import pandas as pd

from mlcore.aggregation import Fit
from mlcore.aggregation.evidence import Evidence, align_prior, gather
from mlcore.aggregation.fitting import fit_evidence
from mlcore.errors import InputError
from mlcore.voting.policy import VotePolicy, plan_votes

# The votes past the minimum are bought in about this many batches, with a new fit before each.
BATCHES = 32
BATCHES_PER_TRAINING = 8


def replay(
    votes: pd.DataFrame,
    budget: float,
    *,
    min_votes: int = 1,
    max_votes: int | None = None,
    target_confidence: float | None = None,
    method: str = "auto",
    known: pd.Series | None = None,
    text_voter: Callable[[Fit], pd.DataFrame | None] | None = None,
) -> Fit:
    """Spend `budget` votes an item, on average. An item's votes are revealed in row order.

    `text_voter` turns a fit of the votes so far into a classifier's out-of-sample probabilities.
    Known items are paid for too: they get the minimum of votes.
    """
    if not min_votes <= budget < math.inf:
        raise InputError(f"The budget must be a number of votes an item, {min_votes} or more.")
    recorded = gather(votes, known=known)
    most = max(min_votes, len(recorded.item)) if max_votes is None else max_votes
    policy = VotePolicy(min_votes, most, target_confidence)
    total = min(int(budget * np.count_nonzero(recorded.votes) + 1e-6), len(recorded.item))
    turn = pd.Series(recorded.item).groupby(recorded.item).cumcount().to_numpy()
    bought = np.minimum(recorded.votes, min_votes)
    batch = math.ceil((total - bought.sum()) / BATCHES)
    if target_confidence is not None:
        # A generous budget must not make batches so large that they overshoot the target.
        batch = min(batch, math.ceil(len(bought) / 8))
    prior, batches = None, 0
    while True:
        seen = recorded.only(turn < bought[recorded.item])
        spent = len(seen.item)
        if text_voter and (batches % BATCHES_PER_TRAINING == 0 or spent == total):
            prior = text_voter(fit_evidence(seen, method))
        fit = fit_evidence(_with_prior(seen, prior), method)
        # An item whose recorded votes have run out is as good as full.
        counts = pd.Series(np.where(bought < recorded.votes, bought, most), recorded.items)
        allowance = replace(policy, budget=min(spent + batch, total))
        buy = plan_votes(fit, counts, allowance, spent=spent)["buy"].to_numpy()
        if not buy.any():
            return fit
        bought += buy
        batches += 1


def _with_prior(evidence: Evidence, prior: pd.DataFrame | None) -> Evidence:
    if prior is None:
        return evidence
    return replace(evidence, prior=align_prior(prior, evidence.items, evidence.labels))
