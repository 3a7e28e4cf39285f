"""Keeping the moods in step with the catalog.

`LEARN` runs the rules and models, which can take minutes. `COMBINE` only counts their stored
votes, so the crowd's word reaches a track without waiting for them.
"""

from typing import Any

from moodcrowd.jobs.actions import request_job
from moodcrowd.jobs.kinds import JobKind
from moodcrowd.jobs.models import Job
from moodcrowd.jobs.waiting import wait_until
from recommend.catalog.revisions import catalog_state
from recommend.moods.reports import report, store_report
from recommend.song_files.jobs import IMPORT

LEARN = JobKind(
    "learn-moods",
    "Label the catalog by tags, lyrics and features",
    "recommend.moods.learning.learn_moods",
    queue="slow",
    routine=True,
)
COMBINE = JobKind(
    "combine-moods", "Give each track one mood", "recommend.moods.combining.combine", routine=True
)
STILL_WORKING = (
    "The moods are still being worked out. Ask again shortly, "
    "or take them as they stand (`no_wait`)."
)


def request_moods(kind: JobKind = LEARN, *, patience: float = 0) -> Job:
    """Ask for a run after `patience` times what the last took, so that none hogs the workers."""
    delay = patience * report(kind.name).get("seconds", 0)
    return request_job(kind, merge=True, delay=delay)


def refresh_stale_moods() -> None:
    """A run that began on half of an import would only delay the one that the import asks for."""
    revision = catalog_state().revision
    importing = Job.objects.filter(kind=IMPORT.name, state=Job.State.RUNNING)
    if revision > report("requested").get("revision", 0) and not importing.exists():
        request_moods(patience=3)
        store_report("requested", {"revision": revision})


def freshness() -> dict[str, Any]:
    """Whether the moods reflect every change, and why not if their job failed."""
    state = catalog_state()
    if state.labelled >= state.revision:
        return {"current": True, "error": None}
    latest = Job.objects.filter(kind__in=[LEARN.name, COMBINE.name]).order_by("pk").last()
    return {"current": False, "error": (latest and latest.error) or None}


def labelling_job() -> Job | None:
    return Job.objects.filter(kind=LEARN.name, state=Job.State.RUNNING).first()


def await_moods() -> None:
    """Return once the moods reflect every change so far."""
    wanted = catalog_state().revision
    if catalog_state().labelled < wanted:
        request_moods()
    wait_until(lambda: catalog_state().labelled >= wanted, STILL_WORKING)
