"""Simulated annotators, who err independently of each other, for tests and for scale."""

from collections.abc import Sequence

import numpy as np
import pandas as pd


def simulate(
    skills: Sequence[float], items: int, votes: int, labels: int = 2, seed: int = 0
) -> tuple[pd.DataFrame, pd.Series]:
    """Votes in a random order, by annotators who are right with these chances; and the truth."""
    random, people = np.random.default_rng(seed), len(skills)
    truth = random.integers(labels, size=items)
    item = np.repeat(np.arange(items), votes)
    # Steps too short to go round the whole crowd give each item distinct annotators.
    steps = random.integers(1, people // votes + 1, size=(items, votes)).cumsum(axis=1)
    annotator = ((random.integers(people, size=(items, 1)) + steps) % people).ravel()
    wrong = random.random(len(item)) > np.asarray(skills)[annotator]
    label = (truth[item] + wrong * random.integers(1, labels, size=len(item))) % labels
    order = random.permutation(len(item))
    table = {"item": item[order], "annotator": annotator[order], "label": label[order]}
    return pd.DataFrame(table), pd.Series(truth)
