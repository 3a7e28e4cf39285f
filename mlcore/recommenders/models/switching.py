"""A switching hybrid: the first part for short histories, and the second for the others."""

from mlcore.recommenders.feedback import Feedback
from mlcore.recommenders.recipes import Model, Recipe
from mlcore.recommenders.scoring.hybrids import Switching


def fit(
    feedback: Feedback, newcomer: Recipe, established: Recipe, *, seed: int, likes: int
) -> Switching:
    return Switching(newcomer.fit(feedback, seed), established.fit(feedback, seed), likes)


MODEL = Model(
    "One model for newcomers, another once they have some likes",
    fit,
    {"likes": (3, 1, 8)},
    parts=("item-knn", "ease"),
)
