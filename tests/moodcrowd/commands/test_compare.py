import json
from xml.etree import ElementTree

import numpy as np
import soundfile


def test_compare_without_votes_says_what_it_leaves_out(command, tmp_path):
    rows = [f"{word} dish {n},{word}" for n in range(20) for word in ("good", "bad")]
    (path := tmp_path / "labelled.csv").write_text("\n".join(["text,label", *rows]))
    done = command("compare", path, "--splits", 2, "--max-texts", 30)
    assert done.code == 0
    assert "CL2V and CLMV are left out" in done.out
    assert "sample of 30 of the 40" in done.out
    assert done.out.count("linear SVM  ") == 3


def test_s_vsm_meets_its_three_baselines_on_the_songs_that_can_be_heard(command, tmp_path):
    chance, rows = np.random.default_rng(0), ["text,label,audio", "la la,light,missing.wav"]
    for n in range(24):
        label, word, hertz = [("light", "happy", 2500), ("heavy", "not happy", 150)][n % 2]
        tone = np.sin(np.arange(16_000) * np.pi * hertz / 4000) / 2 + chance.normal(0, 0.05, 16_000)
        soundfile.write(tmp_path / f"{n}.wav", tone, 8000)
        rows.append(f"I am {word} on day {n},{label},{n}.wav")
    (path := tmp_path / "songs.csv").write_text("\n".join(rows))
    plot = tmp_path / "plot.svg"
    done = command("compare", path, "--s-vsm", "--splits", 2, "--json", "--plot", plot)
    report = json.loads(done.out)
    assert {model["model"]: model["accuracy"] for model in report["models"]} == dict.fromkeys(
        ["s-VSM", "χ² words + SVM", "sentiment units + rule", "audio + SVM"], 1
    )
    assert report["texts"] == 24
    assert "could not be measured" in report["notes"][0]
    assert len(ElementTree.parse(plot).findall("{*}circle")) == 4 * 2
