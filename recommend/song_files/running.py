"""The import job."""

import tempfile
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from typing import Any

from annotate.imports.staging import discard, files_of, staged_upload
from mlcore.errors import InputError
from mlcore.moods import hetrec
from mlcore.moods.dumps import read_tag_document, read_tag_dump
from mlcore.tables import ColumnError
from moodcrowd.database import plain_json
from moodcrowd.jobs.models import Job
from recommend.catalog.models import Track
from recommend.moods.freshness import request_moods
from recommend.song_files.recordings import store_recordings
from recommend.song_files.songs import Tally, store_dump, store_songs
from recommend.song_files.table import MOST_FEATURES, SongTable, is_tags_table
from recommend.song_files.unpacking import is_audio, unpacked

BROUGHT = {
    "tags": "tags",
    "lyrics": "lyrics",
    "features": "rows of features",
    "moods": "moods",
    "plays": "rows of plays",
    "recordings": "recordings",
}


def run_import(job: Job) -> dict[str, Any]:
    staged, tally = staged_upload(job.arguments["upload"]), Tally(job.report)
    last = Track.objects.order_by("pk").values_list("pk", flat=True).last() or 0
    job.report(0, "Reading")
    with tempfile.TemporaryDirectory() as folder:
        paths = list(unpacked(files_of(staged), Path(folder)))
        tables = [path for path in paths if not is_audio(path.name)]
        for store in read_all(tables, Path(folder), job):
            store(tally)
        store_recordings([path for path in paths if is_audio(path.name)], tally)
    discard(staged)
    request_moods()
    counts = {"tracks": len(tally.tracks), "new_tracks": sum(pk > last for pk in tally.tracks)}
    counts |= {name: tally.counts[name] for name in BROUGHT}
    brought = "".join(
        f", {noun}: {counts[name]:,}" for name, noun in BROUGHT.items() if counts[name]
    )
    message = f"Tracks: {counts['tracks']:,} ({counts['new_tracks']:,} new){brought}."
    return {"message": message, **counts, "notes": tally.notes}


def read_all(paths: list[Path], scratch: Path, job: Job) -> list[Callable[[Tally], None]]:
    """Read every file before any is stored, and return what stores each."""
    if any(hetrec.is_taggings(path.name) for path in paths):
        (folder := scratch / "hetrec").mkdir()
        for name, path in {path.name: path for path in paths}.items():
            (folder / name).symlink_to(path)
        return [partial(store_dump, hetrec.read_folder(folder), artists_only=True)]
    stores = []
    for path in paths:
        answered = job.arguments.get("answers", {}).get(path.name, {})
        columns = (job.arguments.get("columns") or {}) | answered
        try:
            stores.append(read(path, columns, job.arguments.get("midpoint")))
        except ColumnError as error:
            raise asked(job, path.name, error) from None
    return stores


def asked(job: Job, file: str, error: ColumnError) -> InputError:
    """The failed job's result holds the question, which the page puts to the user."""
    if not error.candidates:
        return InputError(f"{error.cause}. Add that column.")
    unclear = {"file": file, "role": error.role, "candidates": error.candidates[:MOST_FEATURES]}
    Job.objects.filter(pk=job.pk).update(result=plain_json({"unclear": unclear}))
    choices = ", ".join(repr(name[:40]) for name in error.candidates[:12])
    return InputError(f"{error.cause}. Say which column is the {error.role}: {choices}.")


def read(path: Path, columns: Mapping[str, str], midpoint: float | None) -> Callable[[Tally], None]:
    if (dump := read_tag_document(path)) is not None:
        # HetRec's zip is the one such document in which nothing has a title.
        return partial(store_dump, dump, artists_only=not dump.names["title"].str.len().any())
    if is_tags_table(path, columns):
        return partial(store_dump, read_tag_dump(path, columns=columns), artists_only=False)
    return partial(store_songs, SongTable.read(path, columns), midpoint=midpoint)
