"""Content-based: the cosine between TF-IDF vectors of tags, moods and other features.

Items that have no features at all are described by the words of their reviews.
"""

from mlcore.recommenders.feedback import Feedback
from mlcore.recommenders.models import review_words
from mlcore.recommenders.recipes import Model
from mlcore.recommenders.scoring.hybrids import Boosted


def fit(feedback: Feedback, *, seed: int, popularity: float) -> Boosted:
    if not feedback.has("features"):
        return review_words.fit(feedback, seed=seed, popularity=popularity, history_weight=1)
    return Boosted(feedback.content, (1 + feedback.fans) ** popularity)


MODEL = Model(
    "Items whose tags and features match what you liked",
    fit,
    {"popularity": (0.25, 0.1, 0.5)},
    needs="features or reviews",
)
