"""A cascade hybrid: the first part draws up a shortlist, and the second orders it."""

from mlcore.recommenders.feedback import Feedback
from mlcore.recommenders.recipes import Model, Recipe
from mlcore.recommenders.scoring.hybrids import Cascade


def fit(feedback: Feedback, first: Recipe, second: Recipe, *, seed: int, shortlist: int) -> Cascade:
    return Cascade(first.fit(feedback, seed), second.fit(feedback, seed), shortlist)


MODEL = Model(
    "One model's shortlist, in another's order",
    fit,
    {"shortlist": (50, 20, 200)},
    parts=("item-knn", "ease"),
)
