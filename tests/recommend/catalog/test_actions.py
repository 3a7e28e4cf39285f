import pytest

from mlcore.errors import InputError
from recommend.catalog.actions import NewPlay, NewTrack, add_plays, add_tracks
from recommend.catalog.editing import delete_tracks
from recommend.catalog.models import Tag, Track
from recommend.catalog.queries import all_features, all_plays, ids_of_aliases, ids_of_songs, tags_of
from recommend.catalog.revisions import catalog_version

pytestmark = pytest.mark.django_db


def test_spellings_of_a_song_merge_and_pool_what_they_bring():
    first, other = add_tracks(
        [
            NewTrack("Beyoncé", "Halo", [("Pop", 90)], features={"tempo": 80}, alias="a"),
            NewTrack("Beyoncé", "Halo (Live)", [("pop", None)]),
        ]
    )
    tags = [("POP", 40), ("soul", 70)]
    again = NewTrack("BEYONCE feat. X", "halo", tags, "la la", {"energy": 1}, "b")
    assert add_tracks([again, again]) == [first, first]
    assert first != other
    assert str(Track.objects.get(pk=first)) == "Beyoncé – Halo"
    assert tags_of([first]) == {first: [("soul", 70), ("pop", 40)]}
    assert dict(Tag.objects.values_list("name", "tracks")) == {"pop": 2, "soul": 1}
    assert list(all_features()) == [(first, {"tempo": 80, "energy": 1})]
    assert ids_of_aliases(["a", "b", "c"]) == {"a": [first], "b": [first]}
    assert ids_of_songs([("beyonce", "HALO"), ("No", "One")]) == [first, None]


def test_one_bad_track_adds_none():
    with pytest.raises(InputError, match="has no artist"):
        add_tracks([NewTrack("A", "B"), NewTrack(" ", "C")])
    assert not Track.objects.exists()


def test_a_history_that_is_added_twice_counts_once():
    (track,) = add_tracks([NewTrack("A", "B")])
    before = catalog_version()
    for count in (5, 7):
        add_plays([NewPlay("RJ", track, 1000), NewPlay("rj", track, plays=count)])
    assert sorted(all_plays()) == [("rj", track, 0, 7), ("rj", track, 1000, 1)]
    assert catalog_version() > before


def test_deleting_tracks_keeps_the_tag_counts_true():
    first, _ = add_tracks(
        [NewTrack("A", "B", [("x", 1), ("y", 1)]), NewTrack("A", "C", [("x", 1)])]
    )
    assert delete_tracks(Track.objects.filter(pk=first)) == 1
    assert dict(Tag.objects.values_list("name", "tracks")) == {"x": 1}
