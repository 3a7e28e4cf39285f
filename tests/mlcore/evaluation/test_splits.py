import numpy as np
import pytest

from mlcore.evaluation.splits import held_out, stratified_split

WORDS = np.random.default_rng(0).integers(1000, size=(400, 14))
TEXTS = [" ".join(f"w{word}" for word in row) for row in WORDS]


def test_split_keeps_class_shares_and_keeps_copies_together():
    classes = (np.arange(800) % 400 < 40).astype(int)
    test = stratified_split(TEXTS + [text.upper() for text in TEXTS], classes, 35, seed=0)
    assert np.array_equal(test[:400], test[400:])
    assert (test.mean(), test[classes == 1].mean()) == pytest.approx((0.35, 0.35), abs=0.03)


def test_a_chain_of_near_duplicates_stays_on_one_side():
    changed = [text.replace(f" {text.split()[3]} ", " other ", 1) for text in TEXTS]
    changed_twice = [f"@ann {text.rpartition(' ')[0].upper()} more!" for text in changed]
    first, last, between = held_out(TEXTS + changed_twice + changed).reshape(3, -1)
    assert first.any()
    assert np.array_equal(first, last)
    assert np.array_equal(first, between)


def test_held_out_set_never_takes_in_a_training_text_or_its_near_duplicate():
    before, after = held_out(TEXTS), held_out(TEXTS + [f"{text} wow" for text in TEXTS[:200]])
    assert before.mean() == pytest.approx(0.2, abs=0.05)
    assert np.array_equal(after[:200], after[400:])
    assert np.array_equal(after[200:400], before[200:])
    assert not (after[:400] & ~before).any()
    assert held_out([]).tolist() == []
