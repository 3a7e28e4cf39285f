"""Writing many rows while annotators are at work: a brief transaction, a pause, and the next."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from annotate.items.models import Item
from annotate.queue.models import Answer
from annotate.studies.models import Study
from annotate.studies.revisions import changing
from moodcrowd.database import on_postgresql, refresh_statistics
from moodcrowd.jobs.models import CancelledError, Job
from moodcrowd.jobs.running import PostponedError

Row = TypeVar("Row")
TURN_SECONDS = 0.03
FEWEST_ROWS, MOST_ROWS = 100, 2000
STORING = 0.4
"""The job's progress when the first row is written."""


def in_turns(
    job: Job, study: Study, rows: Sequence[Row], write: Callable[[list[Row]], object]
) -> None:
    """Once begun it cannot be cancelled, which would leave half a file behind.

    If someone edits the questions that the rows were checked against, the job starts again.
    """
    checked_against, done, size, held = study.questions, 0, FEWEST_ROWS, 0.0
    while done < len(rows):
        if not on_postgresql():  # SQLite has one writer, and the others get half its time.
            time.sleep(held)
        with changing(study):
            began, worked = time.monotonic(), time.thread_time()
            if study.questions != checked_against:
                raise PostponedError(0)
            write(list(rows[done : done + size]))
            with suppress(CancelledError):
                job.report(STORING + (1 - STORING) * (done + 1) / (len(rows) + size), "Storing")
        held, worked = time.monotonic() - began, time.thread_time() - worked
        done += size
        # A row may be one vote or a long text, so each turn is sized by the last.
        size = max(FEWEST_ROWS, min(int(size * TURN_SECONDS / (worked + 1e-4)), MOST_ROWS))


def refresh_statistics_after(*, items: int, answers: int) -> None:
    """No one turn adds enough rows for `insert_rows` to do it."""
    if on_postgresql():
        refresh_statistics(Item._meta.db_table, added=items)
        refresh_statistics(Answer._meta.db_table, added=answers)
