import pandas as pd
import pytest

from mlcore.aggregation.spans import fit_spans


def consensus(*answers):
    votes = pd.DataFrame({"item": "i", "annotator": range(len(answers)), "spans": list(answers)})
    return fit_spans(votes, "majority", labels=["pos", "neg"]).items.iloc[0]


@pytest.mark.parametrize(
    ("answers", "spans"),
    [
        ([[[0, 12, "pos"]], [[0, 12, "pos"]], [[0, 7, "pos"]]], [[0, 12, "pos"]]),
        ([[[0, 12, "pos"]], [[0, 7, "pos"]], [[0, 7, "pos"]]], [[0, 7, "pos"]]),
        ([[[0, 4, "pos"]], [[0, 4, "neg"]], [[0, 4, "neg"], [8, 9, "pos"]]], [[0, 4, "neg"]]),
        ([[[0, 2, "pos"], [2, 4, "pos"]]] * 2 + [[[0, 4, "pos"]]], [[0, 2, "pos"], [2, 4, "pos"]]),
        ([[], [], [[0, 4, "pos"]]], []),
    ],
)
def test_the_consensus_has_the_extent_and_label_that_most_gave(answers, spans):
    assert consensus(*answers)["spans"] == spans


def test_a_span_that_half_marked_is_left_out_as_a_tie():
    found = consensus([[0, 4, "pos"]], [])
    assert (found["spans"], found["tie"]) == ([], True)
