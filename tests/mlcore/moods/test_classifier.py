import numpy as np
import pandas as pd
import pytest

from mlcore.audio.features import signal_features
from mlcore.audio.instruments import RATE
from mlcore.audio.synthesiser import synthesise
from mlcore.errors import InputError
from mlcore.moods.folksonomy import MOODS
from mlcore.moods.learners.classifier import FeatureClassifier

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
