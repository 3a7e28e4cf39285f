"""The items with the most fans, the same for everyone."""

from mlcore.recommenders.feedback import Feedback
from mlcore.recommenders.recipes import Model
from mlcore.recommenders.scoring.collaborative import Popularity


def fit(feedback: Feedback, *, seed: int) -> Popularity:
    return Popularity(feedback.popularity)


MODEL = Model("What most people like", fit)
