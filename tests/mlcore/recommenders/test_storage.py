import json
import subprocess
import sys

import numpy as np
import pytest

from mlcore.errors import InputError
from mlcore.recommenders import storage
from mlcore.recommenders.history import History
from mlcore.recommenders.recipes import Recipe
from mlcore.recommenders.training import fit

SERVE = """
import sys
from pathlib import Path
from mlcore.recommenders.history import History
from mlcore.recommenders.storage import load
print(load(Path(sys.argv[1])).recommend(History(likes=["jazz0"]))[0].item)
print(*{"scipy", "pandas", "implicit", "sklearn"} & set(sys.modules))
"""


@pytest.fixture
def folder(feedback, tmp_path):
    storage.save(fit(Recipe("auto"), feedback), tmp_path)
    return tmp_path


def test_serving_needs_numpy_alone(folder):
    served = subprocess.check_output([sys.executable, "-c", SERVE, folder], text=True)
    item, *heavy_libraries = served.split()
    assert item.startswith("jazz")
    assert heavy_libraries == []


def test_an_open_recommender_survives_being_replaced(folder, feedback):
    opened, history = storage.load(folder), History(likes=["jazz0"])
    before = opened.recommend(history)
    (folder / "notes.txt").write_text("mine")
    storage.save(fit(Recipe("popularity"), feedback), folder)
    assert opened.recommend(history) == before
    assert storage.load(folder).recipe == {"model": "popularity"}
    assert (folder / "notes.txt").read_text() == "mine"


def test_a_folder_of_other_things_is_not_written_into(feedback, tmp_path):
    (tmp_path / "0.npy").write_text("mine")
    with pytest.raises(InputError, match="something else"):
        storage.save(fit(Recipe("popularity"), feedback), tmp_path)
    with pytest.raises(InputError, match="holds no recommender"):
        storage.load(tmp_path)


def test_a_pickled_array_is_refused(folder):
    np.save(folder / "0.npy", np.array([{}], object))
    with pytest.raises(InputError, match="damaged"):
        storage.load(folder)


def test_a_newer_format_asks_for_an_upgrade(folder):
    (folder / storage.MANIFEST).write_text(json.dumps({"format": storage.FORMAT + 1}))
    with pytest.raises(InputError, match="newer"):
        storage.load(folder)
