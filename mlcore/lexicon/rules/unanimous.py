"""Picked by everyone who answered the item."""

import pandas as pd

from mlcore.lexicon.picks import Picks


def keeps(picks: Picks) -> pd.Series:
    return picks.votes >= picks.table["answers"]
