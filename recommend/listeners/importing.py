"""The job that imports people's plays, ratings and skips of tracks that the catalog has."""

from dataclasses import replace
from typing import Any

import pandas as pd
from django.db import connection, transaction

from annotate.columns.reading import read_rows
from annotate.imports.staging import discard, files_of, staged_upload
from mlcore.batches import batches
from mlcore.errors import InputError
from mlcore.tables import Role, Shape
from mlcore.tables.shapes import INTERACTIONS, TAGS
from moodcrowd.jobs.models import Job
from recommend.catalog.models import MAX_NAME_LENGTH
from recommend.catalog.names import checked_name
from recommend.catalog.queries import ids_of_aliases, ids_of_songs
from recommend.listeners.models import MAX_CONTEXT_LENGTH, Interaction
from recommend.listeners.subject import TRACKS
from recommend.recommenders.events import check_lengths, merged_events

ROLES = {role.name: role for role in (*TAGS.roles, *INTERACTIONS.roles)}
EVENT = [ROLES[name] for name in ("user", "rating", "weight", "time")]
EVENT.append(Role("context", ("situation",), "id", required=False))
NAMES = [replace(ROLES[name], required=True, blank=True) for name in ("artist", "title")]
SHAPES = [Shape("interactions", (*EVENT, *NAMES)), Shape("interactions", (*EVENT, ROLES["item"]))]
KEYS = ["listener", "track_id", "time", "context"]
# Through the ORM, this takes several times as long as all the rest of an import.
UPSERT = f"""
    INSERT INTO {Interaction._meta.db_table} ({", ".join(KEYS)}, rating, weight)
    VALUES (%s, %s, %s, %s, %s, %s) ON CONFLICT ({", ".join(KEYS)})
    DO UPDATE SET rating = excluded.rating, weight = excluded.weight
"""


def run_import(job: Job) -> dict[str, Any]:
    """Importing a file again changes nothing."""
    staged = staged_upload(job.arguments["upload"])
    job.report(0, "Reading")
    table, rows = read_rows(job, files_of(staged)[0], *SHAPES)
    check_lengths(table, rows, {"user": MAX_NAME_LENGTH, "context": MAX_CONTEXT_LENGTH})
    rows["track_id"] = tracks_of(rows)
    if rows["track_id"].isna().all():
        raise InputError(
            f"The catalog has none of the tracks in {table.file}. Import the songs first, and name "
            "them here by artist and title, or by the track_id that their own file gave them."
        )
    rows = table.leave_out(rows, rows["track_id"].isna(), "that name no one track of the catalog")
    listeners = {name: checked_name(name).casefold() for name in rows["user"].unique()}
    rows = rows.assign(
        listener=rows["user"].map(listeners),
        track_id=rows["track_id"].astype("int64"),
        context=rows["context"].str.lower() if "context" in rows else "",
    )
    events = merged_events(rows, KEYS)[[*KEYS, "rating", "weight"]]
    for batch in batches(range(len(events))):
        job.report(batch[0] / len(events), "Storing")
        store(events.iloc[batch[0] : batch[-1] + 1])
    discard(staged)
    counts = {"interactions": len(events), "listeners": events["listener"].nunique()}
    message = "Interactions: {interactions:,}, of {listeners:,} listeners.".format(**counts)
    return {"message": message, **counts, "notes": table.notes}


def tracks_of(rows: pd.DataFrame) -> pd.Series:
    """By name, or else by an id that only one track has had in a file."""
    if "item" in rows and not {"artist", "title"} <= set(rows):
        known = ids_of_aliases(rows["item"].unique().tolist())
        return rows["item"].map({name: ids[0] for name, ids in known.items() if len(ids) == 1})
    codes, songs = pd.MultiIndex.from_frame(rows[["artist", "title"]]).factorize()
    return pd.Series(ids_of_songs(songs.tolist()), dtype=float).take(codes).set_axis(rows.index)


def store(events: pd.DataFrame) -> None:
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.executemany(UPSERT, events.to_numpy(object).tolist())
        TRACKS.note_feedback()
