import json
import subprocess
import sys

import pytest

TEXTS = 'id,review\n1,"The soup is lovely, but the staff were rude."\n2,\n3,Such tasty soups!\n'
ANNOTATED = """sentence_id,text,term,start,end,polarity
1,The soup is lovely.,soup,4,8,positive
2,The soup is awful.,soup,4,8,negative
3,"but the staff were rude, Such tasty soups!",,,,
"""


@pytest.fixture
def texts(tmp_path, monkeypatch):
    monkeypatch.setenv("MOODCROWD_ENCODER", "none")
    (tmp_path / "texts.csv").write_text(TEXTS)
    return tmp_path / "texts.csv"


def test_rows_count_from_zero_and_include_empty_texts(command, texts):
    assert command("aspects", texts).out.splitlines() == [
        "row,term,start,end,polarity",
        "0,soup,4,8,positive",
        "0,staff,28,33,negative",
        "2,soups,11,16,positive",
    ]


def test_seeds_name_the_groups(command, texts, tmp_path):
    (tmp_path / "seeds.csv").write_text("aspect,word\nfood,soup\n")
    found = command("aspects", texts, "--seeds", tmp_path / "seeds.csv", "--groups").out
    assert found.splitlines()[1:] == ["0,soup,4,8,positive,food", "2,soups,11,16,positive,food"]


def test_the_summary_comes_as_a_table_or_json(command, texts):
    soup, _ = json.loads(command("aspects", texts, "--json").out)["aspects"]
    assert (soup["aspect"], soup["positive"]) == ("soup", 2)
    assert "soup, soups" in command("aspects", texts, "--summary").out


def test_a_trained_tagger_is_saved_and_used_again(command, texts, tmp_path):
    (tmp_path / "train.csv").write_text(ANNOTATED)
    trained = command("aspects", texts, "--train", tmp_path / "train.csv", "--out", tmp_path / "t")
    assert trained.out.splitlines()[1:] == ["0,soup,4,8,positive"]
    assert command("aspects", texts, "--tagger", tmp_path / "t").out == trained.out


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--method", "tagger"], "--train"),
        (["--method", "magic"], "invalid choice"),
        (["--out", "somewhere"], "needs --train"),
        (["--tagger", "nowhere"], "holds no aspect tagger"),
    ],
)
def test_bad_options_exit_with_their_cause(command, texts, options, cause):
    finished = command("aspects", texts, *options)
    assert (finished.code, finished.out) == (2, "")
    assert cause in finished.err


def test_the_default_method_loads_no_heavy_library(texts):
    call = [sys.executable, "-X", "importtime", "-m", "moodcrowd", "aspects", texts]
    imports = subprocess.run(call, capture_output=True, text=True, check=True).stderr
    loaded = {line.split()[-1] for line in imports.splitlines()}
    assert loaded & {"pandas", "sklearn", "scipy", "spacy", "torch"} == {"pandas"}
