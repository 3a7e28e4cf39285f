"""A model folder: `model.json`, and the arrays that it names in one NumPy archive. No pickle."""

import hashlib
import io
import json
import os
import re
import zipfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import asdict, fields
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from mlcore.classify.extras import neural_extra
from mlcore.classify.fitting import Part
from mlcore.classify.tasks import Array
from mlcore.errors import InputError
from mlcore.registry import Registry

FORMAT = 1
MANIFEST = "model.json"
ARRAYS = re.compile(r"arrays-[0-9a-f]{16}\.npz")
PARTS = Registry[Callable[..., Part]]("mlcore.classify.parts", attribute="PART", noun="model part")


def check_destination(folder: Path) -> None:
    """Refuse a place where no model can be saved, before time is spent on training one."""
    nearest = next(path for path in (folder, *folder.parents) if os.path.lexists(path))
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise InputError(f"Cannot save a model in {folder}: {nearest} is not a writable folder.")
    manifest = folder / MANIFEST
    if manifest.exists() and b'"moodcrowd_format"' not in manifest.read_bytes():
        raise InputError(f"{manifest} is another program's file: choose another folder.")


def write(folder: Path, model: Mapping[str, Any]) -> None:
    """The manifest is replaced last, so a save that is cut short leaves the old model whole."""
    arrays: dict[str, Any] = {}

    def plain(value: Any) -> Any:
        if isinstance(value, np.ndarray):
            arrays[name := f"array{len(arrays)}"] = value
            return {"stored_array": name}
        return value.item() if isinstance(value, np.generic) else asdict(value)

    parts = [
        {"kind": type(part).__module__.rpartition(".")[2].replace("_", "-")}
        | {field.name: getattr(part, field.name) for field in fields(part)}
        for part in model["parts"]
    ]
    described = json.loads(json.dumps({**model, "parts": parts}, default=plain))
    np.savez(archive := io.BytesIO(), **arrays)
    name = f"arrays-{hashlib.sha256(archive.getbuffer()).hexdigest()[:16]}.npz"
    manifest = {"moodcrowd_format": FORMAT, "arrays": name, "model": described}
    check_destination(folder)
    folder.mkdir(parents=True, exist_ok=True)
    write_whole(folder / name, archive.getvalue())
    write_whole(folder / MANIFEST, json.dumps(manifest, indent=1).encode())
    for path in folder.iterdir():
        if ARRAYS.fullmatch(path.name) and path.name != name:
            path.unlink()


def write_whole(path: Path, data: bytes) -> None:
    """No reader ever sees half the file."""
    with TemporaryDirectory(dir=path.parent) as scratch:
        (draft := Path(scratch, path.name)).write_bytes(data)
        draft.replace(path)


@contextmanager
def reading(folder: Path) -> Iterator[dict[str, Any]]:
    """The fields of a stored model. One that does not fit them is reported as damaged."""
    if not (folder / MANIFEST).is_file():
        raise InputError(f"{folder} is not a model folder: it has no {MANIFEST}.")
    try:
        text = (folder / MANIFEST).read_bytes()
        manifest = json.loads(text)
        if manifest["moodcrowd_format"] > FORMAT:
            raise InputError(f"The model in {folder} needs a newer release of Moodcrowd.")
        with (folder / Path(manifest["arrays"]).name).open("rb") as file:
            arrays: dict[str, Array] = dict(np.load(file, allow_pickle=False))
        model = json.loads(
            text, object_hook=lambda d: arrays[d["stored_array"]] if "stored_array" in d else d
        )["model"]
        with neural_extra(f"The model in {folder}"):
            parts = [PARTS[part.pop("kind")](**part) for part in model["parts"]]
        yield model | {"parts": parts}
    except InputError:
        raise
    except (OSError, EOFError, ValueError, LookupError, TypeError, zipfile.BadZipFile) as error:
        raise InputError(f"The model in {folder} is damaged: {error}.") from None
