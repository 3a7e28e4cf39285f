"""A weighted hybrid of any parts. Tuning finds the weights, and drops the parts that get none."""

from dataclasses import replace

from mlcore.recommenders.blending import best_weights
from mlcore.recommenders.feedback import Feedback
from mlcore.recommenders.recipes import Model, Recipe
from mlcore.recommenders.scoring.hybrids import Weighted
from mlcore.recommenders.tuning import Tuner

LATER_PARTS_WEIGHT = 0.3


def fit(
    feedback: Feedback, *parts: Recipe, seed: int, weights: tuple[float, ...] | None = None
) -> Weighted:
    weights = weights or (1, *[LATER_PARTS_WEIGHT] * (len(parts) - 1))
    return Weighted([part.fit(feedback, seed) for part in parts], list(weights))


def tune(tuner: Tuner, recipe: Recipe) -> Recipe:
    if not tuner.splits:
        return recipe
    found = zip(recipe.parts, best_weights(tuner, recipe.parts), strict=True)
    parts, weights = zip(*((part, weight) for part, weight in found if weight), strict=True)
    return replace(recipe, parts=parts).changed(weights=weights)


MODEL = Model("A weighted sum of other models", fit, parts=("ease", "item-knn", "mf"), tune=tune)
