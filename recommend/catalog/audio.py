"""Tracks' recordings in the site's storage."""

import hashlib

from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from recommend.catalog.models import Track
from recommend.catalog.revisions import changing_catalog

FOLDER = "catalog/audio"


def set_audio(track_id: int, recording: bytes, suffix: str) -> None:
    """Files are named by their contents, so a study that links to one never hears it change."""
    name = f"{FOLDER}/{hashlib.sha256(recording).hexdigest()}{suffix}"
    with changing_catalog():
        if not default_storage.exists(name):
            default_storage.save(name, ContentFile(recording))
        Track.objects.filter(pk=track_id).update(audio=name)
