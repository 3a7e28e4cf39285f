import json

import pytest

LYRICS = {
    "Dancing in the joy of it, joy": "happy",
    "Rage, rage at the door": "angry",
    "Grief sits by me": "sad",
    "Calm water, calm sky": "relaxed",
    "La la la": "happy",
    "Joy and calm": "relaxed",
}


@pytest.fixture
def files(tmp_path):
    texts, norms = tmp_path / "texts.csv", tmp_path / "norms.csv"
    texts.write_text("text,mood\n" + "".join(f'"{text}",{m}\n' for text, m in LYRICS.items()))
    norms.write_text("Word,V.Mean.Sum,A.Mean.Sum\njoy,8,6\nrage,2,6\ngrief,2,2\ncalm,8,2\n")
    return texts, "--norms", norms


def test_it_prints_a_row_for_each_text(command, files):
    assert command("affect", *files).out.split() == [
        "valence,arousal,mood",
        "3.0,2.0,happy",
        "-3.0,2.0,angry",
        "-3.0,-2.0,sad",
        "3.0,-2.0,relaxed",
        ",,unknown",
        "3.0,0.0,unknown",
    ]
    assert command("affect", *files, "--threshold", 2).out.count("unknown") == len(LYRICS)


def test_the_sweep_scores_the_texts_own_labels(command, files):
    first = json.loads(command("affect", *files, "--sweep", "--json").out)["thresholds"][0]
    assert (first["labelled"], first["accuracy"], first["majority"]) == (4, 1, 0.25)


def test_pmi_needs_no_norms(command, tmp_path):
    corpus = tmp_path / "corpus.txt"
    corpus.write_text("lovely sunshine today\nawful drizzle today\n" * 4)
    seeds = ("--positive", "Lovely", "--negative", "awful")
    rows = command("affect", corpus, "--pmi", corpus, *seeds).out.split()
    assert [row.split(",")[1] for row in rows[:3]] == ["polarity", "positive", "negative"]


@pytest.mark.parametrize(
    ("flags", "cause"),
    [
        (["--wordnet"], "wordnet-base"),
        (["--threshold=-1"], "0 or more"),
        (["--scale", 0, 1], "joy"),
        (["--scale", 0, 100], "Is the scale really 0 to 100"),
    ],
)
def test_bad_input_exits_2_with_its_cause(command, files, monkeypatch, tmp_path, flags, cause):
    monkeypatch.setenv("WNSEARCHDIR", str(tmp_path))
    finished = command("affect", *files, *flags)
    assert (finished.code, finished.out) == (2, "")
    assert cause in finished.err
