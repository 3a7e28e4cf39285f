from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import binomtest

from mlcore.errors import InputError
from mlcore.moods.agreement import agreement
from mlcore.moods.balance import balance
from mlcore.moods.folksonomy import DEFAULT_FOLKSONOMY, MOODS, Folksonomy
from mlcore.moods.rules import RULES
from mlcore.moods.tags.statistics import cluster_similarity
from mlcore.moods.tags.tracks import TaggedTracks, Track


@pytest.mark.parametrize(
    ("tag", "moods"),
    [
        ("Sad Songs", {"sad"}),
        ("sad-core", {"sad"}),
        ("#FUN!", {"happy"}),
        ("happy sad", {"happy", "sad"}),
        ("funk", set()),
        ("Sade", set()),
        ("unhappy", set()),
    ],
)
def test_a_tag_counts_by_whole_words_in_any_case(tag, moods):
    assert DEFAULT_FOLKSONOMY.moods_of(tag) == moods


def test_a_tag_counts_once_for_a_mood():
    tags = ["soft and mellow", "Calm", "calm ", "rock"]
    assert DEFAULT_FOLKSONOMY.counts(tags) == [0, 0, 0, 2]
    assert DEFAULT_FOLKSONOMY.evidence(tags)["relaxed"] == ["soft and mellow", "calm"]


def test_an_edited_folksonomy_takes_phrases_and_survives_storage():
    edited = Folksonomy(Folksonomy({"Happy": ["Feel Good"], "sad": ["悲伤"]}).words)
    assert edited.counts(["feel-good hits", "good feel", "悲伤的歌", "happy"]) == [1, 0, 1, 0]


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ({"glum": ["sad"]}, "Unknown mood 'glum'"),
        ({"sad": ["blue"], "relaxed": ["Blue"]}, "both sad and relaxed"),
        ({"sad": [" "]}, "holds no word"),
        ({}, "no words"),
    ],
)
def test_a_bad_folksonomy_is_refused_with_its_cause(words, cause):
    with pytest.raises(InputError, match=cause):
        Folksonomy(words)


@pytest.mark.parametrize(("own", "others"), [(4, 0), (6, 1), (9, 2), (14, 3)])
def test_4q_passes_at_each_step_and_not_just_short_of_it(own, others):
    label = RULES["4q"].label
    assert label([others, 0, own, 0]) == "sad"
    assert label([others, 0, own - 1, 0]) is None
    assert label([others, 1, own, 0]) is None


@pytest.mark.parametrize(("own", "others"), [(5, 0), (8, 1), (12, 2), (16, 3)])
def test_pn_pools_the_moods_of_each_polarity(own, others):
    label = RULES["pn"].label
    assert label([2, others, 0, own - 2]) == "positive"
    assert label([others, 2, own - 2, 0]) == "negative"
    assert label([2, others, 0, own - 3]) is None
    assert label([2, others, 1, own - 2]) is None


TAGS = ["sad", "SAD", "sad songs", "bitter", "gloomy", "tragic", "sorrow", "sad fun", "rock", " "]


@given(st.lists(st.lists(st.sampled_from(TAGS), max_size=20), max_size=8))
def test_a_whole_catalog_is_labelled_as_its_tracks_are_one_by_one(tag_lists):
    tracks = TaggedTracks.from_tracks(
        Track(str(at), "", "", [(tag, 100) for tag in tags]) for at, tags in enumerate(tag_lists)
    )
    counts = [DEFAULT_FOLKSONOMY.counts(tags) for tags in tag_lists]
    assert tracks.mood_counts().tolist() == counts
    for rule in RULES.values():
        assert tracks.labels(rule) == [rule.label(row) for row in counts]


@given(st.lists(st.sampled_from([*MOODS, "unknown"])), st.integers(0, 9))
def test_balancing_keeps_as_many_of_each_mood_as_the_rarest_has(more, seed):
    labels = [*MOODS, *more]
    kept = balance(labels, MOODS, seed=seed)
    assert kept == sorted(set(kept)) == balance(labels, MOODS, seed=seed)
    assert Counter(labels[at] for at in kept) == dict.fromkeys(MOODS, min(map(labels.count, MOODS)))


def test_balancing_names_every_empty_mood():
    with pytest.raises(InputError, match="no track is angry or sad"):
        balance(["happy", "relaxed"], MOODS)


def test_agreement_skips_abstentions_and_has_wilsons_interval():
    score = agreement(["a", "a", "b", "b", None, ""], ["a", "a", "a", "b", "b", "b"])
    interval = binomtest(3, 4).proportion_ci(method="wilson")
    assert score == pytest.approx((4, 4 / 6, 0.75, interval.low, interval.high, 0.75), abs=1e-4)
    assert agreement([None], ["a"]).accuracy is None


def test_cluster_similarity_is_the_mean_cosine_of_different_words():
    vectors = {"happy": np.array([2, 0]), "fun": np.array([1, 1]), "sad": np.array([-1, 0])}
    similarity = cluster_similarity(DEFAULT_FOLKSONOMY, vectors)
    assert similarity["happy"]["happy"] == pytest.approx(0.5**0.5)
    assert similarity["happy"]["sad"] == pytest.approx(-(1 + 0.5**0.5) / 2)
    assert similarity["sad"]["sad"] is None
