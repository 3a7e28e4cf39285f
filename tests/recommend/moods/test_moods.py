import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.moods.folksonomy import DEFAULT_FOLKSONOMY, MOODS, QUADRANTS
from recommend.catalog.actions import NewTrack, add_tracks
from recommend.moods.learning import LABELLERS, ORDER
from recommend.moods.plane import bounds_of, cell_of
from tests.support.music import (
    HAPPY,
    MUSIC,
    SAD,
    curating,
    details,
    import_songs,
    listed,
    settle,
    titles,
    weightless,
)

GENRES = dict(zip(MOODS, ["disco", "metal", "blues", "ambient"], strict=True))


@pytest.fixture(autouse=True)
def _curator(owner):
    curating(owner)


def add_tagged_songs(count=48):
    """Each mood has a genre, and its own corner of two features."""
    draw, tracks = random.Random(0), []
    for number in range(count):
        mood = MOODS[number % 4]
        tags = weightless(GENRES[mood], *DEFAULT_FOLKSONOMY.words[mood][:4])
        features = {n: draw.gauss(sign, 0.2) for n, sign in zip("xy", QUADRANTS[mood], strict=True)}
        tracks.append(NewTrack(f"Band {number}", f"Song {number}", tags, features=features))
    add_tracks(tracks)


def source(api, key):
    return api.get(f"{MUSIC}sources/{key}/").json()


def test_models_cover_what_the_rule_drops_and_abstain_when_unsure(api, pages, monkeypatch):
    monkeypatch.setattr("mlcore.moods.learners.classifier.TREES", 20)
    add_tagged_songs()
    add_tracks(
        [
            NewTrack("New", "By tags", weightless("metal")),
            NewTrack("New", "By sound", features={"x": 1, "y": -1}),
            NewTrack("New", "Bare"),
        ]
    )
    assert api.get(f"{MUSIC}moods/").json()["current"] is False
    settle()
    found = [(track["mood"], track["mood_source"]) for track in listed(api, q="new")]
    assert found == [("", ""), ("relaxed", "estimate"), ("angry", "estimate")]
    totals = api.get(f"{MUSIC}moods/").json()
    assert (totals["current"], totals["bases"]["tags"], totals["bases"]["estimate"]) == (
        True,
        48,
        2,
    )
    for across, up, tracks in totals["cells"]:
        assert len(listed(api, cell=f"{across},{up}")) == tracks
    for key in ("estimate", "features"):
        assert source(api, key)["figures"]["scores"][0]["accuracy"] > 0.7
    similarity = source(api, "4q")["figures"]["similarity"]
    assert similarity["sad"]["sad"] > 0.9 > 0.1 > similarity["sad"]["happy"]
    assert "How good is the classifier?" in pages.get("/music/moods/").text

    assert pages.post("/music/moods/", {"confidence": 1}).status_code == 302
    settle()
    assert titles(api, basis="estimate") == []


def test_every_labeller_is_run():
    assert sorted(ORDER.values()) == sorted(LABELLERS.names)


def test_an_edited_folksonomy_relabels_and_a_bad_one_is_refused(api, pages):
    add_tracks([NewTrack("A", "Blue", weightless(*SAD[:3], "so down low"))])
    words = {mood: "\n".join(words) for mood, words in DEFAULT_FOLKSONOMY.words.items()}
    assert "under both" in pages.post("/music/tags/", words | {"happy": "sad"}).text
    api.patch(f"{MUSIC}settings/", {"words": {"sad": [*SAD, "Down Low"]}})
    settle()
    assert titles(api, mood="sad") == ["Blue"]
    pages.post("/music/tags/", {"reset": ""})
    settle()
    assert titles(api, mood="sad") == []
    assert api.get(f"{MUSIC}settings/").json()["words"] == DEFAULT_FOLKSONOMY.words


def test_sources_vote_and_the_more_trusted_breaks_a_tie(api):
    add_tracks([NewTrack("A", title, weightless(*SAD)) for title in ("Tie", "Outvoted")])
    import_songs(api, "artist,title,mood\nA,Tie,angry\nA,Outvoted,angry\n", "one.csv")
    import_songs(api, "artist,title,mood\nA,Outvoted,sad\n", "two.csv")
    tie, outvoted = details(api, "Tie"), details(api, "Outvoted")
    assert (tie["mood"], tie["mood_source"], outvoted["mood"]) == ("angry", "file", "sad")
    assert tie["confidence"] <= 0.5

    assert api.delete(f"{MUSIC}sources/{tie['labels'][0]['source']['key']}/").status_code == 204
    assert api.delete(f"{MUSIC}sources/4q/").status_code == 400
    settle()
    assert details(api, "Tie")["mood_source"] == "tags"


def test_two_sources_are_compared_and_their_disagreements_go_to_the_crowd(api, pages):
    tags = {"Same": SAD, "Near": SAD, "Far": HAPPY}
    add_tracks(
        [NewTrack("A", title, weightless(*its, f"so {its[0]}")) for title, its in tags.items()]
    )
    import_songs(api, "artist,title,mood\nA,Same,sad\nA,Near,angry\nA,Far,sad\nA,Alone,sad\n")
    key = api.get(f"{MUSIC}sources/").json()[0]["key"]
    pair = {"source": key, "versus": "4q"}
    found = api.get(f"{MUSIC}comparison/", pair).json()
    assert found["matrix"] == [[0, 0, 0, 0], [0, 0, 1, 0], [1, 0, 1, 0], [0, 0, 0, 0]]
    assert (found["disagreements"], titles(api, **pair)) == (2, ["Far", "Near"])
    assert titles(api, **pair, says="sad", versus_says="sad") == ["Same"]
    assert "Send 2 disagreements" in pages.get("/music/compare/", pair).text
    reply = api.post(f"{MUSIC}studies/?source={key}&versus=4q", {"title": "x", "send_back": True})
    assert api.get(f"/api/v1/studies/{reply.json()['slug']}/items/").json()["count"] == 2

    pair["versus"] = "pn"
    assert api.get(f"{MUSIC}comparison/", pair).json()["matrix"] == [[0, 0], [1, 2]]
    assert titles(api, **pair) == ["Far"]
    assert "the same tags" not in pages.get("/music/compare/", pair).text
    assert "the same tags" in pages.get("/music/compare/", pair | {"source": "4q"}).text


@given(st.integers(-100, 100))
def test_a_point_lies_in_its_own_cell_of_the_map_alone(hundredths):
    value = hundredths / 100
    holding = [cell for cell in range(-10, 10) if bounds_of(cell)[0] <= value <= bounds_of(cell)[1]]
    assert holding == [cell_of(value)]
