"""Picked by more than half of those who answered the item (the paper's CLMV)."""

import pandas as pd

from mlcore.lexicon.picks import Picks


def keeps(picks: Picks) -> pd.Series:
    return picks.votes * 2 > picks.table["answers"]
