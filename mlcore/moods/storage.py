"""Mood models on disk: a folder with `model.json` and `arrays.npz`, and no pickle.

A part's key is its path of field names, such as `kernel.model.weights`. To rename a field of a
model is therefore to change the format.
"""

import zipfile
import zlib
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import orjson

from mlcore.errors import InputError
from mlcore.moods.classifier import FeatureClassifier
from mlcore.moods.estimate import MoodEstimator
from mlcore.moods.folksonomy import Folksonomy

FORMAT = 1
KINDS = {MoodEstimator: "mood-estimator", FeatureClassifier: "feature-classifier"}
Model = TypeVar("Model", MoodEstimator, FeatureClassifier)


def save_model(model: MoodEstimator | FeatureClassifier, folder: Path) -> None:
    parts = _parts(model, "")
    arrays: dict[str, Any] = {k: part for k, part in parts.items() if isinstance(part, np.ndarray)}
    plain = {key: part for key, part in parts.items() if key not in arrays}
    folder.mkdir(parents=True, exist_ok=True)
    np.savez_compressed(folder / "arrays.npz", allow_pickle=False, **arrays)
    header = {"format": FORMAT, "kind": KINDS[type(model)]}
    (folder / "model.json").write_bytes(orjson.dumps(header | plain))


def load_model(kind: type[Model], folder: Path) -> Model:
    try:
        plain = orjson.loads((folder / "model.json").read_bytes())
        if plain["format"] > FORMAT:
            raise InputError(f"{folder.name} was saved by a newer Moodcrowd: upgrade to open it.")
        if plain["kind"] != KINDS[kind]:
            raise InputError(f"{folder.name} holds a {plain['kind']}, not a {KINDS[kind]}.")
        with np.load(folder / "arrays.npz", allow_pickle=False) as arrays:
            model: Model = _built(kind, plain | dict(arrays), "")
    except InputError:
        raise
    except (
        OSError,
        EOFError,
        ValueError,
        KeyError,
        TypeError,
        zipfile.BadZipFile,
        zlib.error,
    ) as e:
        raise InputError(f"{folder.name} is not a mood model, or is damaged.") from e
    return model


def _parts(value: Any, key: str) -> dict[str, Any]:
    if not is_dataclass(value):
        return {key[1:]: value.words if isinstance(value, Folksonomy) else value}
    parts: dict[str, Any] = {}
    for field in fields(value):
        parts |= _parts(getattr(value, field.name), f"{key}.{field.name}")
    return parts


def _built(kind: Any, parts: dict[str, Any], key: str) -> Any:
    if isinstance(kind, type) and is_dataclass(kind):
        return kind(*(_built(field.type, parts, f"{key}.{field.name}") for field in fields(kind)))
    return Folksonomy(parts[key[1:]]) if kind is Folksonomy else parts[key[1:]]
