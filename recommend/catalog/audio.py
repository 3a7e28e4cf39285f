"""Tracks' recordings in the site's storage."""

import hashlib
from pathlib import Path

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from recommend.catalog.models import Track
from recommend.catalog.revisions import changing_catalog

FOLDER = "catalog/audio"


def set_audio(track_id: int, recording: bytes, suffix: str) -> None:
    """Files are named by their contents, so tracks with the same recording share one."""
    name = f"{FOLDER}/{hashlib.sha256(recording).hexdigest()}{suffix}"
    with changing_catalog():
        if not default_storage.exists(name):
            default_storage.save(name, ContentFile(recording))
        Track.objects.filter(pk=track_id).update(audio=name)


def copy_audio(name: str, folder: str) -> str:
    """A study keeps its own copy, which on a disk is a hard link and takes no room."""
    copy = f"{folder}/{Path(name).name}"
    if not default_storage.exists(copy):
        try:
            target = Path(default_storage.path(copy))
            target.parent.mkdir(parents=True, exist_ok=True)
            target.hardlink_to(default_storage.path(name))
        except (NotImplementedError, OSError):
            with default_storage.open(name) as file:
                default_storage.save(copy, file)
    return copy
