"""The cosine between the words of a person's reviews and those of an item's, by TF-IDF."""

from dataclasses import replace

from mlcore.recommenders.feedback import Feedback
from mlcore.recommenders.recipes import Model
from mlcore.recommenders.scoring.hybrids import Boosted


def fit(feedback: Feedback, *, seed: int, popularity: float, history_weight: float) -> Boosted:
    match = feedback.per_item(feedback.words).match("word")
    return Boosted(replace(match, history_weight=history_weight), (1 + feedback.fans) ** popularity)


MODEL = Model(
    "Items that others describe in the words that you use",
    fit,
    {"history_weight": (0.3, 0.1), "popularity": (0.25, 0.5)},
    needs="reviews",
)
