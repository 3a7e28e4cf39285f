"""Writing many rows while annotators are at work: a brief transaction, a pause, and the next."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import TypeVar

from annotate.items.models import Item
from annotate.queue.models import Answer
from annotate.studies.models import Study
from annotate.studies.revisions import changing
from mlcore.batches import batches
from moodcrowd.database import on_postgresql, refresh_statistics
from moodcrowd.jobs.models import CancelledError, Job
from moodcrowd.jobs.running import PostponedError

Row = TypeVar("Row")
ROWS_A_TURN = 1000
STORING = 0.4
"""The job's progress when the first row is written."""


def in_turns(
    job: Job, study: Study, rows: Sequence[Row], write: Callable[[list[Row]], object]
) -> None:
    """Once begun it cannot be cancelled, which would leave half a file behind.

    If someone edits the questions that the rows were checked against, the job starts again.
    """
    checked_against, held = study.questions, 0.0
    for number, batch in enumerate(batches(rows, ROWS_A_TURN)):
        if not on_postgresql():  # SQLite has one writer, and the others get half its time.
            time.sleep(held)
        with changing(study):
            began = time.monotonic()
            if study.questions != checked_against:
                raise PostponedError(0)
            write(batch)
            with suppress(CancelledError):
                done = (number * ROWS_A_TURN + 1) / (len(rows) + ROWS_A_TURN)
                job.report(STORING + (1 - STORING) * done, "Storing")
        held = time.monotonic() - began


def refresh_statistics_after(*, items: int, answers: int) -> None:
    """No one turn adds enough rows for `insert_rows` to do it."""
    if on_postgresql():
        refresh_statistics(Item._meta.db_table, added=items)
        refresh_statistics(Answer._meta.db_table, added=answers)
