"""Folders in the site's file storage, which may be a disk or an object store."""

from collections.abc import Iterator
from contextlib import suppress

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
