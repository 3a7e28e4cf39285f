from mlcore.moods.folksonomy import DEFAULT_FOLKSONOMY, Folksonomy
from mlcore.moods.tags.statistics import cluster_similarity
from mlcore.moods.tags.tracks import TaggedTracks, Track
from mlcore.moods.tags.vectors import mood_word_vectors

PAIRS = [("Sad songs", "blues"), ("gloomy", "blues"), ("fun", "disco"), ("merry", "disco")] * 5
TRACKS = TaggedTracks.from_tracks(
    Track(str(number), "", "", [(tag, None) for tag in tags])
    for number, tags in enumerate([*PAIRS, ("calm", "folk")])
)


def within_sad(folksonomy):
    return cluster_similarity(folksonomy, mood_word_vectors(TRACKS, folksonomy))["sad"]["sad"]


def test_only_words_on_enough_tracks_get_vectors():
    assert set(mood_word_vectors(TRACKS, DEFAULT_FOLKSONOMY)) == {"sad", "gloomy", "fun", "merry"}


def test_a_word_under_the_wrong_mood_lowers_that_moods_score():
    muddled = Folksonomy({"sad": ["sad", "gloomy", "fun"], "happy": ["merry"]})
    assert within_sad(muddled) < 0.5 < within_sad(DEFAULT_FOLKSONOMY)
