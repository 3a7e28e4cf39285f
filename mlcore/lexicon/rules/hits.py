"""Backed by most of the hub weight in the item's annotator-word graph (Kleinberg's HITS).

    authority(term) = share of the item's hub weight that picked the term
    hub(annotator)  = selectivity * mean authority of the annotator's picks

Plain HITS sums where this takes the mean, and so rewards whoever marks the most. Selectivity
falls from 1, for a single word, to 0, for every word of the text.
"""

import numpy as np
import pandas as pd

from mlcore.lexicon.picks import Picks

ROUNDS = 20


def keeps(picks: Picks) -> pd.Series:
    # A fixed order of addition keeps rounding, and so exact ties, independent of the row order.
    table = picks.table.sort_values(["item", "annotator", "term"])
    item, answer, term = (
        table.groupby(columns, sort=False).ngroup().to_numpy(dtype=int)
        for columns in (["item"], ["item", "annotator"], ["item", "term"])
    )
    picked = np.bincount(answer)[answer]
    offered = table["choices"].fillna(np.inf).to_numpy()
    selectivity = 1 - (picked - 1) / np.maximum(offered - 1, 1)

    authority = np.ones(len(table))
    for _ in range(ROUNDS):
        hub = selectivity * np.bincount(answer, authority)[answer] / picked
        item_weight = np.bincount(item, hub / picked)[item]
        authority = np.bincount(term, hub)[term] / np.maximum(item_weight, 1e-12)
    backed = pd.Series(authority > 0.5 + 1e-6, index=table.index).sort_index()
    return backed & (picks.votes >= 2)
