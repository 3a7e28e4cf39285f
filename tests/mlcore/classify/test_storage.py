import json

import numpy as np
import pytest

from mlcore.classify import load, train
from mlcore.classify.features import Ngrams
from mlcore.errors import InputError


@pytest.fixture
def folder(reviews, tmp_path):
    train(reviews(20).texts, reviews(20).labels, model="ngrams").save(tmp_path / "model")
    return tmp_path / "model"


def test_saving_again_replaces_the_model_and_spares_other_files(folder, reviews):
    (folder / "notes.txt").write_text("mine")
    train(reviews(20).texts, [0, 1] * 10, model="ngrams").save(folder)
    assert load(folder).labels == [0, 1]
    assert sorted(path.suffix for path in folder.iterdir()) == [".json", ".npz", ".txt"]


def test_another_programs_model_is_not_overwritten(folder):
    model = load(folder)
    (folder / "model.json").write_text('{"layers": []}')
    with pytest.raises(InputError, match="another program"):
        model.save(folder)


def test_newer_format_is_named(folder):
    manifest = json.loads((folder / "model.json").read_text())
    (folder / "model.json").write_text(json.dumps(manifest | {"moodcrowd_format": 2}))
    with pytest.raises(InputError, match="newer release"):
        load(folder)


@pytest.mark.parametrize("pattern", ["*.json", "*.npz"])
@pytest.mark.parametrize("kept", [0, 100])
def test_file_cut_short_is_reported(folder, pattern, kept):
    path = next(folder.glob(pattern))
    path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match="damaged"):
        load(folder)


def test_pickled_array_is_refused(folder):
    np.savez(next(folder.glob("*.npz")), array0=np.array([{}], dtype=object))
    with pytest.raises(InputError, match="allow_pickle"):
        load(folder)


def test_hashes_in_stored_models_keep_their_meaning():
    views = (Ngrams("word", 2, 2), Ngrams("character", 6, 6))
    assert [view.learn(["Ok 😀"], min_texts=1, most=9)[0].tolist() for view in views] == [
        [711015737551],
        [2682650091847],
    ]
