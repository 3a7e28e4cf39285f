import numpy as np
import pytest

from mlcore.errors import InputError
from mlcore.folders import FolderKind

KIND = FolderKind("toy", format=1)


@pytest.fixture(params=[KIND, FolderKind("toy", format=1, mapped=True)], ids=["read", "mapped"])
def kind(request):
    return request.param


@pytest.fixture
def folder(tmp_path):
    KIND.write(tmp_path / "model", {"size": np.int64(3), "rows": [np.arange(40), np.zeros((0, 2))]})
    return tmp_path / "model"


def read(kind, folder):
    with kind.reading(folder) as contents:
        return contents


def test_saving_again_replaces_the_model_and_spares_other_files_and_readers(kind, folder):
    before = read(kind, folder)
    (folder / "notes.txt").write_text("mine")
    kind.write(folder, np.ones(2))
    assert read(kind, folder).tolist() == [1, 1]
    assert sorted(path.suffix for path in folder.iterdir()) == [".json", ".npy", ".txt"]
    assert (before["size"], before["rows"][0].sum(), before["rows"][1].shape) == (3, 780, (0, 2))


def test_a_save_that_fails_halfway_leaves_the_old_model(kind, folder):
    with pytest.raises(ValueError, match="allow_pickle"):
        kind.write(folder, [np.ones(2), object()])
    assert read(kind, folder)["size"] == 3


def test_a_model_of_another_kind_or_program_is_neither_read_nor_overwritten(folder):
    other = FolderKind("tagger", format=1)
    with pytest.raises(InputError, match="no tagger, but a toy"):
        read(other, folder)
    with pytest.raises(InputError, match="something else"):
        other.write(folder, {})
    (folder / "model.json").write_text('{"layers": []}')
    with pytest.raises(InputError, match="something else"):
        KIND.write(folder, {})


def test_a_newer_format_is_named(folder):
    FolderKind("toy", format=2).write(folder, {})
    with pytest.raises(InputError, match="newer release"):
        read(KIND, folder)


@pytest.mark.parametrize("pattern", ["*.json", "*.npy"])
@pytest.mark.parametrize("kept", [0, 60, -8])
def test_a_file_cut_short_is_reported(kind, folder, pattern, kept):
    for path in folder.glob(pattern):
        path.write_bytes(path.read_bytes()[:kept])
    with pytest.raises(InputError, match="damaged"):
        read(kind, folder)


def test_a_pickled_array_is_refused(kind, folder):
    np.save(next(folder.glob("*.npy")), np.array([{}], dtype=object))
    with pytest.raises(InputError, match="damaged"):
        read(kind, folder)
