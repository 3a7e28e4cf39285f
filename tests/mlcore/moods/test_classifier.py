import json

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import ExtraTreesClassifier

from mlcore.audio.features import signal_features
from mlcore.audio.instruments import RATE
from mlcore.audio.synthesiser import synthesise
from mlcore.errors import InputError
from mlcore.moods import forest
from mlcore.moods.classifier import FeatureClassifier
from mlcore.moods.estimate import MoodEstimator
from mlcore.moods.folksonomy import MOODS, Folksonomy
from mlcore.moods.storage import load_model, save_model
from mlcore.moods.tracks import TaggedTracks, Track

FEATURES = pd.DataFrame({"tempo": np.linspace(60, 180, 40), "channels": 2})
LABELS = ["sad"] * 20 + ["happy"] * 20
NEW = pd.DataFrame({"tempo": [40, 170, 120, np.nan]}, index=list("abcd"))


@pytest.fixture(scope="module")
def model():
    return FeatureClassifier.fit(FEATURES, LABELS, artists=["The Cure"] * 20 + ["ABBA"] * 20)


def test_it_labels_clear_rows_and_abstains_on_unclear_and_empty_ones(model):
    guesses = model.predict(NEW, confidence=0.8)["mood"]
    assert guesses.to_dict() == {"a": "sad", "b": "happy", "c": "", "d": ""}


def test_a_known_artist_settles_an_unclear_row(model):
    unclear = pd.DataFrame({"tempo": [120] * 3})
    guesses = model.predict(unclear, ["cure", "Abba", "Low"], confidence=0.8)
    assert guesses["mood"].tolist() == ["sad", "happy", ""]


def test_it_tells_the_moods_of_unheard_clips():
    clips = (synthesise(mood, seed=seed, seconds=4) for seed in range(5) for mood in MOODS)
    features = pd.DataFrame(signal_features(samples, RATE) for samples in clips)
    heard = FeatureClassifier.fit(features[:16], MOODS * 4)
    assert tuple(heard.predict(features[16:], confidence=0)["mood"]) == MOODS


def test_the_forests_arrays_predict_as_scikit_learn_does(monkeypatch):
    monkeypatch.setattr(forest, "TREES", 10)
    random = np.random.default_rng(0)
    inputs, classes, new = random.random((80, 4)), random.integers(0, 3, 80), random.random((30, 4))
    oracle = ExtraTreesClassifier(10, max_features=0.5, max_leaf_nodes=1500, random_state=0)
    expected = oracle.fit(inputs, classes).predict_proba(new)
    assert forest.Forest.fit(inputs, classes, 0).shares(new) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("features", "labels", "cause"),
    [
        (FEATURES, ["sad"] * 20 + [""] * 20, "found 20 tracks, of 1"),
        (FEATURES[["channels"]], LABELS, "No feature column differs"),
        (FEATURES.assign(key="C minor"), LABELS, "must hold numbers"),
    ],
)
def test_unusable_features_are_refused_with_their_cause(features, labels, cause):
    with pytest.raises(InputError, match=cause):
        FeatureClassifier.fit(features, labels)


def test_a_missing_column_is_named(model):
    with pytest.raises(InputError, match="columns tempo"):
        model.predict(FEATURES[["channels"]])


def test_a_stored_classifier_predicts_the_same(model, tmp_path):
    save_model(model, tmp_path)
    artists = ["ABBA"] * len(NEW)
    loaded = load_model(FeatureClassifier, tmp_path)
    assert loaded.predict(NEW, artists).equals(model.predict(NEW, artists))
    with pytest.raises(InputError, match="not a mood-estimator"):
        load_model(MoodEstimator, tmp_path)


def test_a_stored_estimator_keeps_its_folksonomy_and_its_formats_keys(tmp_path):
    tags = [[("ska", 1), ("yay", 1)], [("doom", 1), ("glum", 1)]]
    tracks = TaggedTracks.from_tracks(Track(str(at), "", "", tags[at % 2]) for at in range(20))
    estimator = MoodEstimator.fit(tracks, Folksonomy({"happy": ["yay"], "sad": ["glum"]}))
    save_model(estimator, tmp_path)
    assert load_model(MoodEstimator, tmp_path).predict(tracks).equals(estimator.predict(tracks))
    with np.load(tmp_path / "arrays.npz") as arrays:
        assert set(arrays) == {"rarity", "ranks.quantiles", "model.weights", "model.biases"}


def test_pickled_and_newer_models_are_refused(model, tmp_path):
    save_model(model, tmp_path)
    np.savez(tmp_path / "arrays.npz", tilts=np.array([{}], dtype=object))
    with pytest.raises(InputError, match="damaged"):
        load_model(FeatureClassifier, tmp_path)
    (tmp_path / "model.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match="newer"):
        load_model(FeatureClassifier, tmp_path)
