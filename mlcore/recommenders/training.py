"""Training a recommender."""

import logging

import numpy as np

from mlcore.errors import InputError
from mlcore.recommenders.feedback import Feedback
from mlcore.recommenders.ratings import RatingBaseline
from mlcore.recommenders.recipes import Recipe, parse_recipe
from mlcore.recommenders.recommender import Recommender
from mlcore.recommenders.scoring.cold_start import ColdStart
from mlcore.recommenders.tuning import Tuner

logger = logging.getLogger(__name__)


def train(feedback: Feedback, model: str = "auto", *, seed: int = 0) -> Recommender:
    """Tune the model on a held-out part of the feedback, then fit it on all."""
    return fit(choose(model, Tuner(feedback, seed)), feedback, seed)


def choose(model: str, tuner: Tuner) -> Recipe:
    recipe = parse_recipe(model)
    if evidence := recipe.lacks(tuner.feedback):
        raise InputError(f"The recommender {model!r} needs {evidence}, and the data has none.")
    logger.info("Tuning %s on %d interactions", model, len(tuner.feedback.user))
    return tuner.tune(recipe)


def fit(recipe: Recipe, feedback: Feedback, seed: int = 0) -> Recommender:
    logger.info("Fitting %s", recipe.name)
    size, pairs = len(feedback.items), feedback.pairs
    scorer = ColdStart(recipe.fit(feedback, seed), feedback.content, feedback.popularity, size)
    baseline = None
    if (rated := ~np.isnan(pairs.rating)).any():
        ratings = (pairs.user[rated], pairs.item[rated], pairs.rating[rated])
        baseline = RatingBaseline.fit(*ratings, feedback.scale, size)
    return Recommender(feedback.items, scorer, baseline, recipe.describe())
