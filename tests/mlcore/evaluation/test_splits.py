import numpy as np
import pytest

from mlcore.evaluation.duplicates import held_out, near_duplicate_groups
from mlcore.evaluation.splits import stratified_split

WORDS = np.random.default_rng(0).integers(1000, size=(400, 14))
TEXTS = [" ".join(f"w{word}" for word in row) for row in WORDS]


def test_split_keeps_class_shares_and_keeps_copies_together():
    classes = (np.arange(800) % 400 < 40).astype(int)
    test = stratified_split(TEXTS + [text.upper() for text in TEXTS], classes, 35, seed=0)
    assert np.array_equal(test[:400], test[400:])
    assert (test.mean(), test[classes == 1].mean()) == pytest.approx((0.35, 0.35), abs=0.03)


def test_near_duplicates_share_a_group():
    texts = ["Great soup!", "@ann great soup https://example.org/1", "Bad soup", "", "?!"]
    assert near_duplicate_groups(texts).tolist() == [0, 0, 1, 2, 2]
    groups = near_duplicate_groups(TEXTS + [f"RT {text} wow" for text in TEXTS])
    assert np.array_equal(groups[:400], groups[400:])
    assert len(set(groups)) == 400


def test_held_out_set_never_takes_in_a_training_text_or_its_near_duplicate():
    before, after = held_out(TEXTS), held_out(TEXTS + [f"{text} wow" for text in TEXTS[:200]])
    assert before.mean() == pytest.approx(0.2, abs=0.05)
    assert np.array_equal(after[:200], after[400:])
    assert np.array_equal(after[200:400], before[200:])
    assert not (after[:400] & ~before).any()
    assert held_out([]).tolist() == []
