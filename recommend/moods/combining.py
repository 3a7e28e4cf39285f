"""The job that gives each track its one mood, and draws up the map of them."""

import time
from typing import Any

import pandas as pd
from django.db.models import Count

from mlcore.batches import batches
from moodcrowd.database import stream_rows, update_rows
from moodcrowd.jobs.models import Job
from recommend.catalog.models import Catalog, Track
from recommend.catalog.revisions import changing_catalog
from recommend.moods.freshness import COMBINE, LEARN
from recommend.moods.plane import cell_of
from recommend.moods.reports import report, store_report
from recommend.moods.votes import one_mood, stored_votes

COLUMNS = ["mood", "mood_source", "confidence", "valence", "arousal"]
NO_MOOD = ("", "", None, None, None)


def combine(job: Job) -> None:
    revision, started = report(LEARN.name).get("revision", 0), time.monotonic()
    moods = one_mood(stored_votes())
    rows = zip(*(moods[column].tolist() for column in moods), strict=True)
    wanted = dict(zip(moods.index.tolist(), rows, strict=True))
    changes = [
        (*wanted.get(row[0], NO_MOOD), row[0])
        for row in stream_rows(Track.objects.values_list("pk", *COLUMNS))
        if row[1:] != wanted.get(row[0], NO_MOOD)
    ]
    for batch in batches(changes):
        with changing_catalog("moods_revision"):
            update_rows(Track, COLUMNS, batch)
    store_report(COMBINE.name, summary(moods) | {"seconds": time.monotonic() - started})
    Catalog.objects.update(labelled=revision)


def summary(moods: pd.DataFrame) -> dict[str, Any]:
    counts = Track.objects.values("mood", "mood_source").annotate(tracks=Count("pk"))
    cells = moods.groupby([moods["valence"].map(cell_of), moods["arousal"].map(cell_of)]).size()
    return {
        "counts": list(counts.order_by("mood", "mood_source")),
        "cells": [[*cell, tracks] for cell, tracks in cells.items()],
    }
