"""The contract that every method keeps."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from benchmarks.simulated_crowd import simulate
from mlcore.aggregation import METHODS, aggregate, fit
from mlcore.errors import InputError

WEIGH_SKILL = ("auto", "dawid-skene", "mace", "one-coin")
every_method = pytest.mark.parametrize("method", METHODS.names)
small_tables = st.dictionaries(
    st.tuples(st.integers(0, 11), st.integers(0, 5)), st.integers(0, 2), min_size=1, max_size=40
).map(lambda cells: table((*key, label) for key, label in cells.items()))


def table(rows):
    return pd.DataFrame(rows, columns=["item", "annotator", "label"])


def one_item(labels):
    return table((1, person, label) for person, label in enumerate(labels))


@every_method
@pytest.mark.parametrize(
    ("labels", "expected"), [("", []), ("x", ["x"]), ("xy", [""]), ("xxyy", [""]), ("yxx", ["x"])]
)
def test_tiny_studies_follow_the_count(method, labels, expected):
    result = fit(one_item(labels), method)
    assert list(result.items["label"]) == expected
    assert list(result.items["tie"]) == [label == "" for label in expected]
    assert len(result.annotators) == len(labels)


@every_method
@settings(max_examples=15)
@given(votes=small_tables)
def test_row_order_and_the_type_of_ids_change_nothing(method, votes):
    def canonical(votes):
        result = aggregate(votes, method).astype({"item": str, "label": str})
        return result.set_index("item").sort_index()

    shuffled = votes.sample(frac=1, random_state=0).astype(str)
    pd.testing.assert_frame_equal(canonical(votes), canonical(shuffled), atol=1e-5)
    assert np.allclose(fit(votes, method).probabilities.sum(axis=1), 1)


@every_method
def test_every_method_finds_most_labels_among_guessers_and_models_of_skill_nearly_all(method):
    votes, truth = simulate([0.9] * 5 + [0.34] * 5, items=600, votes=5, labels=3)
    result = aggregate(votes, method)
    accuracy = (result["label"] == result["item"].map(truth)).mean()
    assert accuracy > (0.9 if method in WEIGH_SKILL else 0.6)


@every_method
def test_a_known_label_wins_even_with_no_votes(method):
    result = aggregate(one_item("xxx"), method, known={"1": "y", "2": "x"})
    assert list(result["label"]) == ["y", "x"]
    assert list(result["confidence"]) == [1, 1]


def test_a_later_answer_corrects_an_earlier_one():
    result = fit(table([(1, "a", "x"), (1, "a", "x"), ("1", "a", "y"), (1, "b", "")])).items
    assert result[["label", "votes"]].to_numpy().tolist() == [["y", 1]]


def test_unpicked_labels_keep_one_vote_from_being_certain():
    result = fit(one_item("x"), labels=["y", "x"])
    assert list(result.probabilities.columns) == ["y", "x"]
    assert 0.5 < result.items["confidence"][0] < 0.95


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"votes": one_item("x").drop(columns="annotator")}, "no 'annotator' column"),
        ({"votes": table([(None, "a", "x")])}, "Vote 1 has no item"),
        ({"votes": one_item("x"), "method": "best"}, "Unknown method"),
        ({"votes": one_item("xz"), "labels": ["x", "y"]}, "'z' is not one of the labels"),
        ({"votes": one_item(range(2001))}, "free text"),
        ({"votes": one_item("xy"), "prior": pd.DataFrame({"x": [-1]}, [1])}, "probabilities"),
    ],
)
def test_bad_input_is_refused_with_its_cause(arguments, cause):
    with pytest.raises(InputError, match=cause):
        aggregate(**arguments)
