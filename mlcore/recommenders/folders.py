"""Model folders that are written whole, and refused clearly when they are not."""

import json
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from zipfile import BadZipFile

from mlcore.errors import InputError


def check_replaceable(folder: Path, manifest: str) -> None:
    in_use = folder.is_file() or (folder.is_dir() and any(folder.iterdir()))
    if in_use and not (folder / manifest).is_file():
        raise InputError(f"{folder} holds something else: choose a new or empty folder.")


@contextmanager
def replacing(folder: Path, manifest: str) -> Iterator[Path]:
    """A draft that takes the folder's place once written. Open files of the old one stay valid.

    Files that the user has put beside the model's own are kept.
    """
    check_replaceable(folder, manifest)
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder) as name:
            yield Path(name)
            # Without a manifest the folder is plainly no model, and never a mix of two.
            (folder / manifest).unlink(missing_ok=True)
            for path in sorted(Path(name).iterdir(), key=lambda path: path.name == manifest):
                path.replace(folder / path.name)
    except OSError as error:
        raise InputError(f"Cannot write to {folder}: {error.strerror}.") from error


@contextmanager
def opening(folder: Path, manifest: str, newest_format: int, noun: str) -> Iterator[dict[str, Any]]:
    """The manifest's contents. Whatever goes wrong in reading the rest is reported as damage."""
    if not (folder / manifest).is_file():
        raise InputError(f"{folder} holds no {noun}: it has no {manifest}.")
    try:
        contents = json.loads((folder / manifest).read_bytes())
        if contents["format"] <= newest_format:
            yield contents
            return
    except (OSError, ValueError, LookupError, TypeError, EOFError, BadZipFile) as error:
        raise InputError(f"The {noun} in {folder} is damaged: {error}") from error
    raise InputError(f"The {noun} in {folder} was saved by a newer Moodcrowd: upgrade to use it.")
