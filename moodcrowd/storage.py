"""Folders in the site's file storage, which may be a disk or an object store."""

from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from django.core.files import File
from django.core.files.storage import default_storage


def files_under(folder: str) -> Iterator[str]:
    with suppress(FileNotFoundError):
        folders, files = default_storage.listdir(folder)
        yield from (f"{folder}/{name}" for name in files)
        for name in folders:
            yield from files_under(f"{folder}/{name}")


def delete_folder(folder: str) -> None:
    for name in list(files_under(folder)):
        default_storage.delete(name)


def store_file(path: Path, name: str) -> str:
    """Copy a local file into the storage, over any file of that name."""
    default_storage.delete(name)
    with path.open("rb") as file:
        return default_storage.save(name, File(file))


def store_folder(local: Path, folder: str) -> None:
    for path in sorted(filter(Path.is_file, local.rglob("*"))):
        store_file(path, f"{folder}/{path.relative_to(local).as_posix()}")


def local_path(name: str) -> Path:
    """A path on this machine for a stored file or folder, whose contents must never change."""
    return Path(default_storage.path(name))
