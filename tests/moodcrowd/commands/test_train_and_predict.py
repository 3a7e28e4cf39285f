import io
import json
import shutil

import pandas as pd
import pytest

FOODS = ["soup", "salad", "pie", "tea", "rice", "bread", "cake", "fish"]


@pytest.fixture(autouse=True)
def _in_a_folder_with_no_encoder(tmp_path, monkeypatch):
    monkeypatch.setenv("MOODCROWD_ENCODER", "none")
    monkeypatch.chdir(tmp_path)
    (tmp_path / "new.csv").write_text("id,text\n1,great jam\n2,\n3,awful jam\n4,great jam\n")


def write_labelled(**columns):
    """Each column is given as its value for a great dish, and for an awful one."""
    rows = [
        {"item": f"{word}-{food}", "text": f"{word} {food}"}
        | {name: values[side] for name, values in columns.items()}
        for food in FOODS
        for side, word in enumerate(["great", "awful"])
    ]
    pd.DataFrame(rows).to_csv("labelled.csv", index=False)
    return pd.DataFrame(rows)


def predictions(command, *flags):
    return pd.read_csv(io.StringIO(command("predict", "model", "new.csv", *flags).out))


def test_trained_folder_labels_every_row(command):
    write_labelled(label=("pos", "neg"))
    report = json.loads(command("train", "labelled.csv", "--out", "model", "--json").out)
    assert report["accuracy"] == 1
    assert "without a sentence encoder" in report["notes"][0]
    result = predictions(command)
    assert list(result) == ["label", "confidence"]
    assert result["label"][[0, 2, 3]].tolist() == ["pos", "neg", "pos"]
    assert result["confidence"][0] > 0.6
    assert result.loc[1].isna().all()
    assert next(iter(json.loads(predictions(command, "--explain")["words"][2]))) == "awful"


def test_train_counts_empty_texts_and_predict_says_to_unzip(command, caplog):
    pd.concat([rows := write_labelled(label=("pos", "neg")), rows[:2].assign(text=" ")]).to_csv(
        "labelled.csv", index=False
    )
    command("train", "labelled.csv", "--out", "model")
    assert "text is empty: 2." in caplog.text
    assert "Unzip" in command("predict", shutil.make_archive("v1", "zip", "model"), "new.csv").err


def test_votes_give_soft_labels_and_highlights(command):
    items = write_labelled(mood=("pos", "neg"))
    votes = items.rename(columns={"mood": "label"}).assign(keywords="[[0, 5]]")
    pd.concat(votes.assign(annotator=name) for name in "ab").to_csv("votes.csv", index=False)
    items[["item", "text"]].to_csv("labelled.csv", index=False)
    command("train", "labelled.csv", "--votes", "votes.csv", "--soft", "--out", "model")
    assert predictions(command)["label"][[0, 2]].tolist() == ["pos", "neg"]


def test_several_labels_a_text(command):
    write_labelled(label=("tasty | Warm", '["cold", "warm", "Warm"]'))
    command("train", "labelled.csv", "--out", "model", "--task", "multi")
    lists = predictions(command)["label"].dropna().map(json.loads)
    assert [lists[0], lists[2]] == [["Warm", "tasty"], ["Warm", "cold"]]


def test_numbers_get_regression(command):
    write_labelled(valence=(8, 2), arousal=(-1, 1))
    command("train", "labelled.csv", "--out", "model", "--numbers", "valence", "arousal")
    result = predictions(command)
    assert list(result) == ["valence", "arousal"]
    assert result["valence"][0] > 7 > 3 > result["valence"][2]


@pytest.mark.parametrize(
    ("labels", "arguments", "cause"),
    [
        ("xx", "train labelled.csv --out model", "at least two labels"),
        ("xy", "train labelled.csv --out new.csv", "not a writable folder"),
        ("xy", "train labelled.csv --out model --task regression", "needs numbers"),
        ("xy", "train labelled.csv --out model --soft", "needs --votes"),
        ("xy", "train labelled.csv --out model --seed -1", "seed"),
        ("xy", "predict model new.csv", "holds no classifier"),
    ],
)
def test_bad_input_exits_with_its_cause(command, tmp_path, labels, arguments, cause):
    write_labelled(label=labels)
    done = command(*arguments.split())
    assert (done.code, done.out) == (2, "")
    assert cause in done.err
    assert not (tmp_path / "model").exists()
