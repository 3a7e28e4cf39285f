import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.errors import InputError
from mlcore.recommenders.building import build_feedback
from mlcore.recommenders.history import History
from mlcore.recommenders.scoring.rows import SparseRows, largest
from mlcore.recommenders.splits import random_splits
from mlcore.recommenders.training import train


def strengths(**columns):
    feedback = build_feedback(pd.DataFrame({"user": "a", **columns}))
    pairs = feedback.pairs
    return {
        feedback.items[item]: float(s) for item, s in zip(pairs.item, pairs.strength, strict=True)
    }


def test_repeated_plays_count_as_their_total():
    assert strengths(item=list("xxxy")) == strengths(item=list("xy"), weight=[3, 1])


def test_the_latest_of_a_like_and_a_skip_stands():
    found = strengths(item=list("xxyy"), weight=[1, -1, 1, -1], time=[1, 2, 2, 1])
    assert found["x"] < 0 < found["y"]


def test_a_low_rating_is_a_dislike_but_the_lowest_of_high_ones_is_not():
    assert strengths(item=list("xy"), rating=[2, 5])["x"] < 0
    assert strengths(item=list("xy"), rating=[4, 5])["x"] > 0
    assert strengths(item=list("xy"), rating=[1, 1])["x"] > 0


def test_play_counts_in_the_rating_column_are_not_dislikes():
    counts = [1, 3, 8, 900]
    assert strengths(item=list("wxyz"), rating=counts) == strengths(
        item=list("wxyz"), weight=counts
    )
    assert strengths(item=list("xyz"), rating=[10, 70, 100])["x"] < 0


def test_a_history_counts_as_it_would_in_training():
    table = {"item": list("wxyz"), "weight": [9, 1, -1, None], "rating": [None, 5, None, 1]}
    recommender = train(build_feedback(pd.DataFrame({"user": "a", **table})), "popularity")
    query = recommender.query(History({"w": 9}, skips=["y"], ratings={"x": 5, "z": 1}))
    served = {recommender.items[i]: s for i, s in zip(query.items, query.strengths, strict=True)}
    assert served == pytest.approx(strengths(**table))


def test_an_infinite_weight_is_refused():
    with pytest.raises(InputError, match="weight"):
        strengths(item=["x"], weight=[np.inf])


def test_a_held_out_rating_takes_its_review_and_its_repeats_with_it(tables):
    twice = pd.concat([tables["interactions"]] * 2)
    split = next(random_splits(build_feedback(twice, opinions=tables["opinions"]), 100, seed=0))
    train, test = (
        set(zip(part.user, part.item, strict=True)) for part in (split.train, split.test)
    )
    assert test
    assert train.isdisjoint(test)
    assert split.train.words.amounts.sum() == len(split.train.user)
    assert split.train.mentions.amounts.sum() == len(train)


@given(st.lists(st.sampled_from([-np.inf, -1, 0, 0, 0, 0.5, 2]), max_size=200), st.integers(1, 5))
def test_largest_agrees_with_a_stable_sort(values, count):
    values = np.array(values * 3, float)
    assert largest(values, count).tolist() == np.argsort(-values, kind="stable")[:count].tolist()


@given(st.integers(0, 1000))
def test_sparse_rows_agree_with_the_dense_matrix(seed):
    generator = np.random.default_rng(seed)
    dense = generator.normal(size=(6, 9)) * (generator.random((6, 9)) < 0.3)
    matrix = SparseRows.from_entries(*dense.nonzero(), dense[dense != 0], dense.shape)
    rows, columns = generator.permutation(6)[: seed % 5], generator.permutation(9)[:4]
    picked, across = matrix.picked(rows), matrix.transposed().picked(columns)
    assert picked.combine(rows + 1.0) == pytest.approx((rows + 1) @ dense[rows], abs=1e-5)
    assert across.block(rows) == pytest.approx(dense[rows][:, columns].T)
