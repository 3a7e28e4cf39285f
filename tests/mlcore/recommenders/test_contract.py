"""What every kind of recommender promises."""

import json

import numpy as np
import pandas as pd
import pytest

from mlcore.recommenders import storage
from mlcore.recommenders.building import build_feedback
from mlcore.recommenders.history import History
from mlcore.recommenders.recipes import MODELS, parse_recipe
from mlcore.recommenders.training import fit, train

JAZZ = ["jazz0", "jazz1", "jazz2", "jazz9"]
EVERYTHING = History(
    likes={"jazz0": 40, "jazz1": 2, "folk3": 1, "disco-unplayed": 1},
    skips=["jazz5"],
    interests={"metal": 1},
    aspects={"solos": 2},
    reviews=["Such riffs"],
    context="night",
)


@pytest.fixture(scope="module", params=[*MODELS.names, "ease+aspects", "cascade:mf,content"])
def name(request):
    return request.param


@pytest.fixture(scope="module")
def recommender(name, feedback):
    return fit(parse_recipe(name), feedback)


def items(recommendations):
    return [found.item for found in recommendations]


def test_recommends_each_unseen_item_once_best_first(recommender):
    found = recommender.recommend(History(likes=JAZZ, skips=["jazz3"]), top=1000)
    assert sorted(items(found)) == sorted(set(recommender.items) - {*JAZZ, "jazz3"})
    assert [each.score for each in found] == sorted((each.score for each in found), reverse=True)


def test_a_fresh_history_gets_its_own_genre(name, recommender):
    found = items(recommender.recommend(History(likes=JAZZ, reviews=["Fine solos"]), top=5))
    assert all(item.startswith("jazz") for item in found) == (name != "popularity")


def test_skips_push_their_kind_down(name, recommender):
    candidates = [f"folk{song}" for song in range(16)] + JAZZ
    found = recommender.recommend(History(skips=["folk0", "folk1", "folk2"]), 4, candidates)
    assert (set(items(found)) == set(JAZZ)) == (name not in ("popularity", "writer-knn"))


def test_someone_new_gets_the_most_liked_item_first(recommender, tables):
    fans = tables["interactions"]["item"].value_counts()
    (found,) = recommender.recommend(History(likes=["never heard of it"]), top=1)
    assert fans[found.item] == fans.max()
    assert found.reason() == "popular with others"


def test_results_stay_within_the_candidates(recommender):
    candidates = ["folk1", "jazz0", "metal2", "unknown"]
    found = items(recommender.recommend(History(likes=JAZZ), candidates=candidates))
    assert sorted(found) == ["folk1", "metal2"]
    assert recommender.recommend(History(likes=JAZZ), candidates=[]) == []


def test_items_that_nobody_has_played_are_matched_by_features(recommender):
    grown = recommender.with_items({"new-folk": {"Folk": 1}, "new-jazz": {"Jazz": 1}})
    unplayed = ["new-folk", "new-jazz", "jazz-unplayed", "metal-unplayed"]
    found = grown.recommend(History(likes=JAZZ), top=2, candidates=unplayed)
    assert set(items(found)) == {"new-jazz", "jazz-unplayed"}
    assert found[0].reason().startswith("jazz, and close to jazz")
    assert grown.recommend(History(likes=["new-folk"]))[0].item.startswith("folk")


def test_causes_add_up_to_the_score(recommender):
    query, every = recommender.query(EVERYTHING), np.arange(len(recommender.items))
    shares = recommender.scorer.shares(query, every)
    total = sum(share.amounts.sum(axis=0) for share in shares if share.source != "common")
    assert total == pytest.approx(query.scores(recommender.scorer), rel=1e-3, abs=1e-4)


def test_reasons_name_only_liked_items_of_the_same_genre(recommender):
    history = History(likes=["jazz0", "jazz1", "folk0", "folk1"], skips=["jazz5"])
    for found in recommender.recommend(history, top=6):
        assert all(
            item in history.likes and item[:4] == found.item[:4] for item in found.named("item")
        )
        assert found.causes


def test_predicted_ratings_follow_the_items_and_the_rater(recommender):
    stern, kind = (History(ratings=dict.fromkeys(JAZZ, rating)) for rating in (1, 5))
    low, high = recommender.predict_ratings(kind, ["jazz4", "jazz5"])
    assert 1 <= recommender.predict_ratings(stern, ["jazz4"])[0] < low < high <= 5


def test_a_saved_folder_gives_the_same_answers(recommender, tmp_path):
    storage.save(recommender, tmp_path / "model")
    opened = storage.load(tmp_path / "model")
    assert opened.recommend(EVERYTHING, 20) == recommender.recommend(EVERYTHING, 20)
    assert opened.recipe == json.loads(json.dumps(recommender.recipe))


@pytest.mark.parametrize("rating", [5, -1])
def test_one_interaction_is_enough_to_train(name, rating):
    row = {"user": "a", "item": "x", "rating": rating, "text": "good strings", "context": "day"}
    feedback = build_feedback(
        pd.DataFrame([row, row]),
        features=pd.DataFrame({"item": ["x", "y"], "feature": "calm"}),
        opinions=pd.DataFrame([{"row": 0, "aspect": "strings", "polarity": "positive"}]),
    )
    assert items(train(feedback, name).recommend(History(likes=["x"], context="day"))) == ["y"]
