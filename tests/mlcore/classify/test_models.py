"""The contract that every kind of model keeps."""

import numpy as np
import pytest

from mlcore.classify import MODELS, load, train
from mlcore.errors import InputError

pytestmark = pytest.mark.usefixtures("short_training")

ODD_TEXTS = ["", " \n", "😀", "房间很干净", "never seen __label__1", "great " * 3000, "\ud800\x00"]


@pytest.mark.parametrize("name", MODELS.names)
def test_model_learns_explains_and_survives_saving(name, reviews, vectors, tmp_path):
    known, new, steps = reviews(120), reviews(40, seed=1), []
    model = train(known.texts, known.labels, model=name, vectors=vectors, progress=steps.append)
    assert model.labels == ["neg", "pos"]
    assert (model.predict(new.texts)["label"] == new.labels).mean() >= 0.9
    assert model.validation["accuracy"] >= 0.85
    assert steps == sorted(steps)
    assert steps[-1] == 1

    strongest = model.explain("the soup was terrible today")[0]
    assert (strongest.term, strongest.spans) == ("terrible", [(13, 21)])
    assert strongest.weight > 0

    probabilities = model.predict_proba(texts := new.texts + ODD_TEXTS)
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert np.allclose(model.predict_proba(texts[:1]), probabilities[:1], atol=1e-4)
    assert model.predict([]).shape == (0, 2)
    assert model.explain("") == []
    model.save(tmp_path / "model")
    assert np.array_equal(load(tmp_path / "model").predict_proba(texts), probabilities)


@pytest.mark.parametrize("name", MODELS.names)
def test_four_texts_are_enough_and_give_the_same_model_twice(name):
    texts, labels = ["great soup", "lovely soup", "awful soup", "terrible soup"], list("aabb")
    first, second = (train(texts, labels, model=name).predict_proba(texts) for _ in range(2))
    assert np.array_equal(first, second)


@pytest.mark.parametrize(
    ("texts", "labels", "cause"),
    [
        ([], [], "Too few labels"),
        (["a", "b", "c", "d"], ["x", "y", None, ""], "2 texts are labelled"),
        (["", " ", None, "d"], list("xyxy"), "not empty"),
        (list("abcd"), list("xxxx"), "Every text has the label 'x'"),
        (list("aaaa"), list("xyxy"), "texts are the same"),
        (list("abcd"), list("xy"), "equally many"),
        ([str(n) for n in range(600)], range(600), "600 different labels"),
    ],
)
def test_unusable_examples_get_a_plain_message(texts, labels, cause):
    with pytest.raises(InputError, match=cause):
        train(texts, labels)
