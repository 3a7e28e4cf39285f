import json

import pytest

TRACKS = {
    "007": "fun,silly,merry,Happy Songs,ska",
    "t2": "sad,bitter,gloomy,tragic,angry,doom",
    "t3": "calm,soft,quiet,gentle,mellow",
    "t4": "ska",
}


@pytest.fixture
def tags(tmp_path):
    more = {f"m{at}": ("ska,fun", "doom,sad")[at % 2] for at in range(40)}
    rows = [f"{i},A{i},Song,{t},100" for i, ts in (TRACKS | more).items() for t in ts.split(",")]
    (tmp_path / "tags.csv").write_text("\n".join(["track_id,artist,title,tag,weight", *rows]))
    return tmp_path / "tags.csv"


def test_it_prints_the_tracks_that_pass_the_rule(command, tags):
    strict = command("moods", tags, "--rule", "4q")
    assert strict.out.split() == ["track_id,mood", "007,happy", "t3,relaxed"]
    assert command("moods", tags, "--rule", "pn").out.split()[1:] == ["t2,negative", "t3,positive"]


def test_balancing_stops_and_names_the_empty_moods(command, tags):
    finished = command("moods", tags, "--balance")
    assert (finished.code, finished.out) == (2, "")
    assert "no track is angry or sad" in finished.err


def test_estimates_are_marked_and_can_be_balanced(command, tags):
    assert "t4,happy,estimate,0.9" in command("moods", tags, "--estimate").out
    balanced = command("moods", tags, "--estimate", "--balance", "--rule", "pn").out
    assert balanced.count("positive") == balanced.count("negative") == 21


def test_a_folksonomy_file_replaces_the_default(command, tags, tmp_path):
    words = tmp_path / "words.csv"
    words.write_text("mood,tag\nSad,calm\nsad,soft\nsad,quiet\nsad,gentle\n")
    finished = command("moods", tags, "--folksonomy", words, "--names")
    assert finished.out.split() == ["track_id,mood,artist,title", "t3,sad,At3,Song"]


def test_statistics_count_tags_and_labels(command, tags):
    report = json.loads(command("moods", tags, "--stats", "--json", "--estimate").out)
    assert (report["tracks"], report["tracks_with_mood_tags"]) == (44, 43)
    assert report["top_tags"][0] == {"tag": "ska", "tracks": 22, "mood": ""}
    assert report["moods"]["sad"] == {"distinct_tags": 4, "taggings": 24, "tracks": 21}
    assert report["estimate"][0]["accuracy"] == 1


def test_a_missing_file_exits_2(command, tmp_path):
    finished = command("moods", tmp_path / "none.json")
    assert finished.code == 2
    assert "none.json" in finished.err
