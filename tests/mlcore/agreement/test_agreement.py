import json

import krippendorff
import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sklearn.metrics import cohen_kappa_score, precision_recall_fscore_support
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from benchmarks.simulated_crowd import simulate
from mlcore.aggregation import aggregate
from mlcore.agreement import over_time, report, scale_report, set_report, span_report, trace_report

VOTES, TRUTH = simulate([0.9, 0.8, 0.7, 0.6, 0.5, 0.9], items=150, votes=3, labels=4)
RAGGED = VOTES.head(330)
TEXT = "The soup was cold but the staff were kind"


def table(rows, value="label"):
    return pd.DataFrame(rows, columns=["item", "annotator", value])


def grid(votes):
    return votes.pivot(index="annotator", columns="item", values="label").astype(float)


def oracle(votes, level="nominal"):
    return pytest.approx(krippendorff.alpha(grid(votes), level_of_measurement=level))


def test_alpha_equals_krippendorffs_overall_and_by_label():
    result = report(RAGGED)
    assert result["alpha"] == oracle(RAGGED)
    assert result["per_label"]["2"]["alpha"] == oracle(RAGGED.assign(label=RAGGED["label"] == 2))


@pytest.mark.parametrize("level", ["interval", "ordinal"])
def test_alpha_on_a_scale_equals_krippendorffs(level):
    votes = RAGGED.assign(label=RAGGED["label"] ** 2 * 1.5 - 2)
    assert scale_report(votes.astype(str), level=level)["alpha"] == oracle(votes, level)


@pytest.mark.parametrize(("distance", "apart"), [("jaccard", 1 / 2), ("masi", 2 / 3)])
def test_alpha_on_sets_equals_krippendorffs_with_that_distance(distance, apart):
    sets = [["a"], ["b", "a"], ["b"], []]
    matrix = np.array([[0, apart, 1, 1], [apart, 0, apart, 1], [1, apart, 0, 1], [1, 1, 1, 0]])
    result = set_report(RAGGED.assign(label=[sets[n] for n in RAGGED["label"]]), distance=distance)
    assert result["alpha"] == oracle(RAGGED, lambda v1, v2, i1, i2, **_: matrix[i1, i2])
    assert result["per_label"]["a"]["alpha"] == oracle(RAGGED.assign(label=RAGGED["label"] < 2))


def test_endless_kinds_of_set_are_scored_on_a_sample(monkeypatch):
    monkeypatch.setattr("mlcore.agreement.sets.MAX_SETS", 10)
    votes = table((item, who, [f"tag{item}"]) for item in range(20) for who in "ab")
    result = set_report(votes)
    assert (result["alpha"], result["items_scored"]) == (1, 9)


def test_kappas_equal_statsmodels_and_scikit_learns():
    rows = VOTES.sort_values("item")["label"].to_numpy().reshape(-1, 3)
    result = report(VOTES)
    assert result["fleiss_kappa"] == pytest.approx(fleiss_kappa(aggregate_raters(rows)[0]))
    assert len(result["pairwise_kappa"]) > 10
    for pair in result["pairwise_kappa"]:
        both = grid(VOTES).loc[[int(pair["first"]), int(pair["second"])]].dropna(axis=1)
        assert pair["items"] == both.shape[1]
        assert pair["kappa"] == pytest.approx(cohen_kappa_score(*both.to_numpy()))


def test_the_crowd_is_scored_against_truth_that_informs_nothing():
    result, said = report(VOTES, truth=TRUTH), aggregate(VOTES).set_index("item")["label"]
    said = said[TRUTH.index].replace("", -1).astype(int)
    precision, recall, *_ = precision_recall_fscore_support(TRUTH, said, labels=range(4))
    assert [row["precision"] for row in result["per_label"].values()] == pytest.approx(precision)
    assert [row["recall"] for row in result["per_label"].values()] == pytest.approx(recall)
    assert result["alpha"] == report(VOTES)["alpha"]
    first = VOTES.query("annotator == 0")
    right = (first["label"] == first["item"].map(TRUTH)).mean()
    assert result["per_annotator"]["0"]["gold_accuracy"] == pytest.approx(right)


def test_a_worked_example_of_confusions_and_pseudo_recall():
    answers = ["xxx", "xxy", "xxy", "zzz", "zzx"]
    result = report(table((i, *vote) for i, a in enumerate(answers) for vote in enumerate(a)))
    assert [row["pseudo_recall"] for row in result["per_label"].values()] == [1 / 3, None, 1 / 2]
    assert [(c["first"], c["second"], c["items"]) for c in result["confusions"]] == [
        ("x", "y", 2),
        ("x", "z", 1),
    ]
    third = result["per_annotator"]["2"]
    assert third["confusion"] == {"x": {"x": 1, "y": 2}, "z": {"x": 1, "z": 1}}
    assert third["agreement"] == 2 / 5


def test_the_interval_holds_the_true_alpha_about_as_often_as_it_says():
    studies = (simulate([0.85] * 6, items=100, votes=3, seed=seed)[0] for seed in range(40))
    intervals = np.array([scale_report(votes)["alpha_interval"] for votes in studies])
    assert ((intervals[:, 0] < 0.7**2) & (intervals[:, 1] > 0.7**2)).mean() >= 0.85
    assert np.ptp(intervals, axis=1).mean() < 0.3


def test_row_order_and_the_type_of_ids_change_nothing():
    first, second = report(RAGGED), report(RAGGED[::-1].astype(str))
    for name in ("alpha", "alpha_interval", "fleiss_kappa"):
        assert first[name] == pytest.approx(second[name])
    for name in ("pairwise_kappa", "confusions", "counts"):
        assert first[name] == second[name]


def test_a_drop_in_agreement_shows_over_time():
    good, bad = (simulate([skill] * 3, items=100, votes=3)[0] for skill in (0.97, 0.55))
    periods = over_time(
        pd.concat([good, bad.eval("item = item + 100")], ignore_index=True), periods=2
    )
    assert [period["last_row"] for period in periods] == [299, 599]
    assert periods[0]["alpha"] > 0.75 > 0.2 > periods[1]["alpha"]


REPORTS = {
    "choice": report,
    "scale": scale_report,
    "set": lambda votes: set_report(votes.astype(str)),
    "trace": lambda votes: trace_report(votes.assign(second=0), ["label"]),
    "span": lambda votes: span_report(
        votes.assign(keywords=[[[0, 99, label]] for label in votes["label"]]),
        dict.fromkeys(range(5), TEXT),
    ),
}


@pytest.mark.parametrize("kind", REPORTS)
@pytest.mark.parametrize(
    ("rows", "reason"),
    [
        ([], "no answers"),
        ([(1, "a", 1), (2, "a", 2)], "Only one annotator"),
        ([(1, "a", 1), (2, "b", 2)], "No item has answers from two"),
        ([(1, "a", 1), (1, "b", 1), (2, "b", 2)], "is the same"),
    ],
)
def test_degenerate_data_gets_a_reason_and_no_score(kind, rows, reason):
    result = REPORTS[kind](table(rows))
    json.dumps(result, allow_nan=False)
    assert (result["alpha"], result.get("fleiss_kappa")) == (None, None)
    assert reason in result["reason"]


@pytest.mark.parametrize("kind", REPORTS)
@settings(max_examples=15)
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 3), st.integers(0, 2)), max_size=14))
def test_any_votes_give_plain_json_with_a_score_or_a_reason(kind, rows):
    result = REPORTS[kind](table(rows))
    json.dumps(result, allow_nan=False)
    assert (result["alpha"] is None) != (result["reason"] is None)


def test_the_same_words_marked_in_another_order_or_grouping_agree_fully():
    marks = [[[4, 8], [9, 12], [37, 41]], [[37, 41], [4, 12]]]
    result = span_report(table([(1, *pair) for pair in enumerate(marks)], "keywords"), {"1": TEXT})
    assert (result["alpha"], result["overlap"]) == (1, 1)


def test_overlap_is_the_f1_of_words_that_have_the_same_label():
    marks = [[[4, 8, "bad"], [26, 31, "good"]], [[4, 8, "bad"], [26, 31, "bad"], [37, 41, "good"]]]
    result = span_report(table([(1, *pair) for pair in enumerate(marks)], "keywords"), {1: TEXT})
    assert result["overlap"] == pytest.approx(2 / 5)


def test_concordance_of_traces_is_lins():
    wave = np.sin(np.arange(30) / 3)
    samples = pd.concat(
        pd.DataFrame({"item": 1, "annotator": who, "second": range(30), "valence": wave + who})
        for who in (0, 1)
    )
    result = trace_report(samples, ["valence"])
    lins = 2 * wave.var() / (2 * wave.var() + 1)
    assert result["per_annotator"]["0"] == {"votes": 1, "concordance": pytest.approx(lins)}
