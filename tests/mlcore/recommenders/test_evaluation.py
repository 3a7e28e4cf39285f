import json

import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import ndcg_score

from mlcore.errors import InputError
from mlcore.recommenders.building import build_feedback
from mlcore.recommenders.evaluation import compare, evaluate, hold_out
from mlcore.recommenders.metrics import coverage, hit_table, mean_interval, ndcg
from mlcore.recommenders.splits import split_at
from mlcore.recommenders.training import train


def test_ndcg_agrees_with_scikit_learn():
    generator = np.random.default_rng(0)
    scores, truth = generator.random((20, 30)), generator.random((20, 30)) < 0.3
    hits = hit_table(np.argsort(-scores)[:, :10], [np.flatnonzero(row) for row in truth], 10)
    assert ndcg(hits, truth.sum(axis=1)).mean() == pytest.approx(ndcg_score(truth, scores, k=10))


def test_repeating_each_users_rows_does_not_narrow_the_interval():
    values, users = np.random.default_rng(0).normal(size=400), np.arange(400)
    once = mean_interval(values, users)
    assert once["high"] - once["low"] == pytest.approx(2 * 1.96 / 20, rel=0.15)
    assert mean_interval(np.tile(values, 4), np.tile(users, 4)) == pytest.approx(once)


def test_coverage_counts_each_item_once():
    found = coverage([np.array([0, 1]), np.array([0, 1]), np.array([1, 2])], size=10)
    assert found["low"] < found["value"] == 0.3 < found["high"]


def test_figures_on_a_case_small_enough_to_work_out():
    table = pd.DataFrame({"user": list("aabbcc"), "item": list("xyxzxy"), "rating": 4})
    split = split_at(build_feedback(table), np.arange(6) == 5)
    figures = evaluate(train(split.train, "popularity"), split, top=2)
    found = {name: figure["value"] for name, figure in figures.items()}
    expected = {"ndcg": 1, "precision": 0.5, "recall": 1, "coverage": 2 / 3, "mae": 0, "rmse": 0}
    assert found == pytest.approx(expected)


def test_comparison_pairs_each_model_without_and_with_aspects(feedback):
    report = compare(hold_out(feedback), ["popularity", "ease"])
    plain, aware, ease, _ = json.loads(json.dumps(report, allow_nan=False))["models"]
    assert (plain["aspects"], aware["aspects"]) == (False, True)
    assert ease["ndcg"]["low"] > plain["ndcg"]["high"]
    assert aware["aspect_gain"]["low"] > 0
    gain = aware["ndcg"]["value"] - plain["ndcg"]["value"]
    assert aware["aspect_gain"]["value"] == pytest.approx(gain)


def test_too_little_feedback_to_score_on_says_so():
    with pytest.raises(InputError, match="too little"):
        hold_out(build_feedback(pd.DataFrame({"user": ["a"], "item": ["x"]})))
