import subprocess
import sys

import pytest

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
