"""Aspect opinions: what a person writes about, against what an item's reviews praise.

An item's vector holds positive minus negative mentions of each aspect, so criticism counts
against it. Any model's aspect-aware form is its weighted hybrid with this one: `ease+aspects`.
"""

from dataclasses import replace

from mlcore.recommenders.feedback import Feedback
from mlcore.recommenders.recipes import Model
from mlcore.recommenders.scoring.hybrids import Boosted


def fit(feedback: Feedback, *, seed: int, popularity: float, history_weight: float) -> Boosted:
    praise = feedback.per_item(feedback.opinions)
    praise.amounts.eliminate_zeros()
    match = replace(praise.match("aspect"), history_weight=history_weight)
    return Boosted(match, (1 + feedback.fans) ** popularity)


MODEL = Model(
    "Items praised for the aspects that you write about",
    fit,
    {"history_weight": (0.1, 0.5), "popularity": (0.5, 0.25)},
    needs="aspects",
)
