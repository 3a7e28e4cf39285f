"""The overlap sample: random items whose votes do not depend on what earlier votes said.

Adaptive voting adds votes where people are likely to differ, so agreement over all of a study's
votes would come out too low.
"""

import numpy as np
import pandas as pd

from annotate.consensus.ballots import BallotBox
from annotate.studies.models import Study

FEWEST_ITEMS, MOST_ITEMS = 30, 100
LARGEST_SHARE = 0.2
"""Of a small study's items, and of what a budget has left after every item's minimum."""


def task_share(study: Study) -> float:
    """The share of paid answers that are not on gold items."""
    return 1 - study.gold_rate if study.gold_count else 1


def draw_sample(box: BallotBox, tasks: pd.DataFrame) -> pd.Series:
    """Whether each of `tasks` belongs to the sample. The draw is the same from round to round."""
    study = box.study
    size = min(np.clip(len(tasks) // 20, FEWEST_ITEMS, MOST_ITEMS), LARGEST_SHARE * len(tasks))
    if study.budget is not None and (extra := study.overlap_votes - study.first_cap):
        free = box.answers.loc[~box.answers["bought"], "item"].value_counts()
        minimum = (study.first_cap - free.reindex(tasks.index, fill_value=0)).clip(lower=0).sum()
        size = min(size, LARGEST_SHARE * (study.budget * task_share(study) - minimum) / extra)
    lot = pd.Series(pd.util.hash_array(tasks.index.to_numpy()), tasks.index)
    # New items or a lower budget change the draw, but overlap that is paid for is kept.
    paid_for = tasks["in_sample"] & (tasks["votes"] > study.first_cap)
    return paid_for | (lot.rank(method="first") <= size)


def unbiased(box: BallotBox) -> pd.Series:
    """Whether each answer would have been collected whatever the others on its item said.

    That holds for imports and games, for the sample's votes, and for every item's minimum.
    """
    study, answers = box.study, box.answers
    sample = list(study.items.filter(in_sample=True).values_list("pk", flat=True))
    certain = np.where(answers["item"].isin(sample), study.overlap_votes, study.first_cap)
    return ~answers["bought"] | (answers.groupby("item").cumcount() < certain)
