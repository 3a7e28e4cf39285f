import json

import numpy as np
import pytest

from mlcore.tables import read_norms
from mlcore.vectors.files.reading import read_vectors
from mlcore.vectors.files.writing import write_vectors
from mlcore.vectors.word_vectors import WordVectors


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    # Twenty topics of thirty words, with valence as one faint coordinate.
    draw, words = np.random.default_rng(0), [f"w{row}" for row in range(600)]
    topics = draw.normal(size=(20, 11)).repeat(30, axis=0) + draw.normal(0, 0.4, (600, 11))
    valence = draw.uniform(-3, 3, 600)
    write_vectors(WordVectors(words, np.column_stack([topics, 0.15 * valence])), "plain.txt")
    lines = [f"{word};{value};{abs(value)}" for word, value in zip(words, valence, strict=True)]
    texts = [" ".join(draw.choice(words[:48], 10)) for _ in range(200)]
    tables = {
        "norms.csv": ["Word;Valence;Arousal", *lines[::2]],
        "others.csv": ["Word;Valence;Arousal", *lines[1::2]],
        "few.csv": ["Word;Valence;Arousal", *lines[:5]],
        "texts.csv": ["id,review", *(f"{row},{text}" for row, text in enumerate(texts))],
        "pairs.csv": [
            "Word 1,Word 2,Human (mean)",
            *(f"{words[0]},{words[row]},{score}" for row, score in ((0, 10), (1, 8), (99, 1))),
        ],
        "questions.csv": ["a,b,c,d", ",".join(words[:4])],
        "labelled.csv": ["text,label", *(f"{words[row]},{row // 30}" for row in range(25, 35))],
        "cut.txt": ["600 12"],
    }
    for name, rows in tables.items():
        (tmp_path / name).write_text("\n".join(rows) + "\n")
    return tmp_path


def test_train_prints_what_it_would_write(command, folder):
    arguments = ("vectors", "train", "texts.csv", "--dimensions", 4, "--epochs", 1)
    printed = command(*arguments)
    assert printed.out.startswith("48 4\n")
    assert command(*arguments, "--out", "trained.txt").out == ""
    assert (folder / "trained.txt").read_text() == printed.out


def test_paragraph_vectors_are_written_a_row_a_text(command, folder):
    flags = ("--method", "paragraph", "--epochs", 1, "--documents", "rows.bin")
    assert command("vectors", "train", "texts.csv", *flags).code == 0
    assert read_vectors("rows.bin").words == [str(row) for row in range(200)]


def test_emotion_writes_vectors_and_norms_that_can_be_read_again(command, folder):
    outputs = ("--out", "felt.txt", "--norms-out", "all.csv")
    assert command("vectors", "emotion", "plain.txt", "--norms", "norms.csv", *outputs).code == 0
    assert read_norms("all.csv")["word"].tolist() == read_vectors("felt.txt").words
    norms = ("--norms", "others.csv", "--taught", "norms.csv")
    report = json.loads(
        command("vectors", "evaluate", "plain.txt", "felt.txt", *norms, "--json").out
    )
    before, after = report["emotion"]
    assert after["words"] == 300
    assert after["opposite"] < before["opposite"]


def test_check_judges_by_a_fifth_of_the_norms(command, folder):
    done = command("vectors", "emotion", "plain.txt", "--norms", "norms.csv", "--check", "--json")
    report = json.loads(done.out)
    assert 40 < report["neighbours"]["after"]["words"] < 80
    assert set(report["prediction"]) == {"ridge", "autoencoder"}


def test_evaluate_reads_only_the_words_that_it_needs(command, folder):
    tasks = ("--similarity", "pairs.csv", "--labelled", "labelled.csv")
    report = json.loads(command("vectors", "evaluate", "plain.txt", *tasks, "--json").out)
    assert report["sets"][0]["words_read"] == 13
    assert report["similarity"][0]["spearman"] == pytest.approx(1)
    assert report["classification"][0]["accuracy"] == 1


def test_evaluate_prints_readable_tables(command, folder):
    lines = command("vectors", "evaluate", "plain.txt", "--analogies", "questions.csv").out
    assert "accuracy  covered  questions" in lines


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("evaluate cut.txt", "cut.txt is truncated"),
        ("evaluate absent.txt", "Cannot read absent.txt"),
        ("evaluate plain.txt --norms norms.csv --taught norms.csv", "none is left to judge"),
        ("emotion plain.txt --norms few.csv", "share too few words"),
        ("emotion plain.txt --norms norms.csv --strength nan", "strength must be from 0 to 2"),
        ("train texts.csv --out absent/vectors.txt", "a folder that exists"),
        ("train texts.csv --window 0", "window must be from 1"),
        ("train texts.csv --documents rows.txt", "needs --method paragraph"),
    ],
)
def test_bad_input_gets_one_line_that_names_the_cause(command, folder, arguments, message):
    done = command("vectors", *arguments.split())
    assert (done.code, done.out) == (2, "")
    assert message in done.err.splitlines()[-1]
