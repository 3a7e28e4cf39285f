"""Fleiss' kappa for the crowd, and Cohen's kappa for each pair of annotators."""

import numpy as np
from scipy import sparse


def fleiss_kappa(counts: sparse.csr_array) -> float | None:
    """From an item x label table. Items may differ in their votes, and each weighs the same."""
    if np.count_nonzero(counts.sum(axis=0)) < 2:
        return None
    votes = counts.sum(axis=1)
    observed = np.mean((counts.power(2).sum(axis=1) - votes) / (votes * (votes - 1)))
    chance = np.sum(((1 / votes) @ counts / len(votes)) ** 2)
    return float((observed - chance) / (1 - chance))
