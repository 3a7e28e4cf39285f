import numpy as np
import pandas as pd
import pytest

from mlcore.errors import InputError
from mlcore.moods.labelling import label_tracks
from mlcore.moods.learners.estimate import MoodEstimator
from mlcore.moods.learners.holdout import accuracy_by_confidence, artist_folds
from mlcore.moods.rules import RULES
from mlcore.moods.tags.tracks import TaggedTracks, Track

GENRES = [["ska", "fun"], ["doom metal", "sad"], ["ambient", "calm"], ["punk", "angry"]] * 20


def catalog(tag_lists, artists=None):
    return TaggedTracks.from_tracks(
        Track(str(at), artists[at] if artists else f"artist {at}", "", [(t, None) for t in tags])
        for at, tags in enumerate(tag_lists)
    )


def test_the_estimate_names_what_other_tags_imply_and_else_abstains():
    new = catalog([["Ska"], ["doom"], ["ska", "punk", "ambient"], ["polka"], []])
    guesses = MoodEstimator.fit(catalog(GENRES)).predict(new)
    assert guesses["mood"].tolist() == ["happy", "sad", "", "", ""]


def test_a_track_with_nothing_known_does_not_get_the_commonest_mood():
    model = MoodEstimator.fit(catalog([["ska", "fun"]] * 50 + [["doom", "sad"]] * 3))
    assert model.predict(catalog([["polka"], ["ska"]]))["mood"].tolist() == ["", "happy"]


def test_targets_are_soft_counts():
    model = MoodEstimator.fit(catalog([["folk", "sad", "bitter", "gloomy", "calm"]] * 30))
    assert model.shares(catalog([["folk"]]))[0] == pytest.approx([0, 0, 0.75, 0.25], abs=0.01)


def test_a_tracks_own_mood_tags_can_outweigh_its_genre():
    odd = catalog([["ska", "sad", "bitter", "gloomy", "tragic", "sorrow"]])
    assert MoodEstimator.fit(catalog(GENRES)).predict(odd)["mood"].tolist() == ["sad"]


def test_feature_columns_cover_tracks_with_no_tags():
    features = pd.DataFrame({"energy": [0.9, 0.1] * 30})
    model = MoodEstimator.fit(catalog([["angry"], ["calm"]] * 30), features=features)
    guesses = model.predict(catalog([[]] * 3), pd.DataFrame({"energy": [0.95, 0.1, np.nan]}))
    assert guesses["mood"].tolist() == ["angry", "relaxed", ""]


@pytest.mark.parametrize(
    ("tags", "cause"),
    [(GENRES[:8], "found 8 tracks"), ([["sad"], ["fun"]] * 20, "other than mood tags")],
)
def test_too_little_to_learn_from_is_refused(tags, cause):
    with pytest.raises(InputError, match=cause):
        MoodEstimator.fit(catalog(tags))


def test_the_rule_comes_first_and_estimates_are_marked():
    tracks = catalog([*GENRES, ["ska", "sad", "bitter", "gloomy", "tragic", "sorrow"], ["ska"], []])
    labels = label_tracks(tracks, RULES["pn"], estimate=True).loc[len(GENRES) :]
    expected = [["negative", "rule"], ["positive", "estimate"]]
    assert labels[["mood", "source"]].to_numpy().tolist() == expected


def test_an_artist_is_in_one_fold_however_it_is_spelt():
    folds = artist_folds(catalog([[]] * 3, ["The Roots", "roots", "The Roots feat. Dido"]))
    assert len(set(folds)) == 1


def test_held_out_accuracy_gains_nothing_from_artists_or_mood_tags():
    artists = [f"band{at // 4}" for at in range(160)]
    moods = np.random.default_rng(0).choice(["fun", "sad", "calm", "angry"], 40).repeat(4)
    leaky = catalog([[a, mood, "rock"] for a, mood in zip(artists, moods, strict=True)], artists)
    assert accuracy_by_confidence(leaky)[0].accuracy < 0.5
    assert accuracy_by_confidence(catalog(GENRES))[0.5].accuracy == 1
