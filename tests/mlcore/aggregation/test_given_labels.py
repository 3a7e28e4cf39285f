import pandas as pd
from hypothesis import given
from hypothesis import strategies as st

from mlcore.aggregation import aggregate

votes = st.tuples(st.integers(0, 40), st.integers(0, 5), st.sampled_from("aaaabbbc"))


@given(st.lists(votes, min_size=60, max_size=150, unique_by=lambda vote: vote[:2]))
def test_auto_never_gives_an_item_a_label_that_nobody_gave_it(rows):
    found = aggregate(pd.DataFrame(rows, columns=["item", "annotator", "label"]))
    labelled = found.loc[~found["tie"], ["item", "label"]].itertuples(index=False, name=None)
    assert set(labelled) <= {(item, label) for item, _, label in rows}


def test_an_annotator_who_is_always_wrong_is_not_read_backwards_where_they_vote_alone():
    truth = {item: "ab"[item % 2] for item in range(200)}
    rows = [(item, name, label) for item, label in truth.items() for name in "xyz"]
    rows += [(item, "contrary", "ba"[item % 2]) for item in range(201)]
    found = aggregate(pd.DataFrame(rows, columns=["item", "annotator", "label"])).iloc[-1]
    assert (found["label"], found["confidence"] < 0.6) == ("b", True)


def test_a_split_among_newcomers_is_a_tie_though_one_label_is_commoner():
    rows = [(item, name, "aab"[item % 3]) for item in range(30) for name in "pqrs"]
    rows += [(30, name, label) for name, label in zip("wxyz", "abab", strict=True)]
    assert aggregate(pd.DataFrame(rows, columns=["item", "annotator", "label"])).iloc[-1]["tie"]
