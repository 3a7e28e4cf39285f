"""Picked by at least two annotators (the paper's CL2V)."""

import pandas as pd

from mlcore.lexicon.picks import Picks


def keeps(picks: Picks) -> pd.Series:
    return picks.votes >= 2
