"""What is particular to each model."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from mlcore.errors import InputError
from mlcore.recommenders.building import build_feedback
from mlcore.recommenders.history import HISTORY_LIMIT, History
from mlcore.recommenders.models import ease
from mlcore.recommenders.recipes import Recipe, parse_recipe
from mlcore.recommenders.training import fit, train
from mlcore.recommenders.tuning import Tuner

JAZZ = History(likes=["jazz0", "jazz9", "jazz10"])


def ranked(feedback, name, history, top=5, **settings):
    recommender = fit(parse_recipe(name).changed(**settings), feedback)
    return [found.item for found in recommender.recommend(history, top)]


@pytest.mark.parametrize("shape", [(30, 12), (12, 30)])
def test_ease_weights_are_a_ridge_regression_on_the_other_items(shape):
    likes = (np.random.default_rng(0).random(shape) < 0.4).astype("f4")
    precision = ease.precision(sparse.csr_matrix(likes), 3.0)
    others = likes[:, 1:]
    expected = np.linalg.solve(others.T @ others + 3 * np.eye(shape[1] - 1), others.T @ likes[:, 0])
    assert -precision[1:, 0] / precision[0, 0] == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("name", ["pre-filter", "post-filter", "contextual", "auto"])
def test_context_changes_what_comes_first(name, feedback):
    recommender = train(feedback, name)
    for context, songs in (("Night", range(8)), ("day", range(8, 16))):
        found = recommender.recommend(History(likes=JAZZ.likes, context=context), top=3)
        assert {each.item for each in found} <= {f"jazz{song}" for song in songs}


def test_an_unknown_context_gets_the_general_answer(feedback):
    unknown = History(likes=JAZZ.likes, context="underwater")
    assert ranked(feedback, "post-filter", unknown) == ranked(feedback, "ease", JAZZ)


def test_switching_changes_model_with_the_length_of_the_history(feedback):
    name = "switching:popularity,ease"
    assert ranked(feedback, name, JAZZ, likes=3) == ranked(feedback, "ease", JAZZ)
    assert ranked(feedback, name, JAZZ, likes=4) == ranked(feedback, "popularity", JAZZ)


def test_cascade_reorders_the_shortlist_and_adds_nothing_to_it(feedback):
    found = ranked(feedback, "cascade:ease,popularity", JAZZ, shortlist=5)
    fans = [feedback.fans[feedback.items.index(item)] for item in found]
    assert set(found) == set(ranked(feedback, "ease", JAZZ))
    assert fans == sorted(fans, reverse=True)


def test_praise_for_what_you_write_about_wins_and_criticism_loses():
    reviews = pd.DataFrame({"user": list("abcd"), "item": ["weak", "weak", "plain", "lasting"]})
    opinions = pd.DataFrame({"row": [0, 1, 3], "polarity": ["negative", "negative", "positive"]})
    feedback = build_feedback(reviews, opinions=opinions.assign(aspect="battery life"))
    found = train(feedback, "aspects").recommend(History(aspects={"Battery life": 2}))
    assert [each.item for each in found] == ["lasting", "plain", "weak"]
    assert found[0].reason() == "praised for battery life, which you write about"
    assert found[2].named("aspect") == []


def test_the_named_cause_is_the_like_whose_removal_costs_most(feedback):
    recommender, likes = fit(Recipe("item-knn"), feedback), {"jazz0", "jazz9", "jazz10", "folk1"}
    model = recommender.scorer.model
    for found in recommender.recommend(History(likes=likes)):
        without = {like: recommender.query(History(likes=likes - {like})) for like in likes}
        left = {
            like: q.scores(model)[recommender.numbers[found.item]] for like, q in without.items()
        }
        assert left[found.named("item")[0]] == pytest.approx(min(left.values()))


def test_a_catalog_with_no_listeners_yet_recommends_by_features(tables):
    nobody = tables["interactions"].iloc[:0]
    recommender = train(build_feedback(nobody, features=tables["features"], catalog=["bare"]))
    assert recommender.recommend(JAZZ)[0].item.startswith("jazz")
    assert recommender.recommend(History(interests={"folk": 1}))[0].reason() == "folk"
    assert recommender.recommend(JAZZ, candidates=["bare"])[0].causes == ()


def test_nothing_in_a_very_long_history_is_recommended():
    songs = [str(number) for number in range(HISTORY_LIMIT + 20)]
    recommender = train(build_feedback(pd.DataFrame({"user": "a", "item": songs})), "popularity")
    assert [found.item for found in recommender.recommend(History(likes=songs[:-1]))] == songs[-1:]


def test_auto_is_repeatable_and_leaves_out_a_useless_model(tables):
    feedback = build_feedback(tables["interactions"][["user", "item"]])
    first, second = train(feedback), train(feedback)
    weights = dict(
        zip((part["model"] for part in first.recipe["parts"]), first.recipe["weights"], strict=True)
    )
    assert first.recipe == second.recipe
    assert weights.get("popularity", 0) < max(weights.values())


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("svd", "Unknown recommender 'svd'"),
        ("cascade:ease", "takes 2 parts"),
        ("ease+aspects", "needs aspects"),
        ("content", "needs features or reviews"),
        ("pre-filter", "needs contexts"),
    ],
)
def test_a_model_that_cannot_be_trained_says_why(name, message, tables):
    with pytest.raises(InputError, match=message):
        train(build_feedback(tables["interactions"][["user", "item"]]), name)


def test_tuning_says_how_far_it_is(feedback):
    heard = []
    Tuner(feedback, 0, lambda *said: heard.append(said)).tune(parse_recipe("ease+popularity"))
    assert [note for _, note in heard] == ["Tuning ease", "Tuning popularity", "Tuning weighted"]
    assert 0 == heard[0][0] < heard[1][0] < heard[2][0] < 1
