"""What the jobs read: uploaded tables, and a consensus that is current."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from annotate.columns.reading import read_rows
from annotate.consensus.freshness import CONSENSUS, stored_revision
from annotate.imports.staging import NamedFile, discard, files_of, staged_upload
from annotate.studies.models import Study
from mlcore.tables import Shape
from moodcrowd.jobs.models import Job
from moodcrowd.jobs.running import PostponedError


@contextmanager
def uploaded(job: Job) -> Iterator[list[NamedFile]]:
    """The job's files, if it has any. They are deleted once it has done its work."""
    if "upload" not in job.arguments:
        yield []
        return
    staged = staged_upload(job.arguments["upload"])
    yield files_of(staged)
    discard(staged)


def rows_of(job: Job, file: NamedFile, shape: Shape, *roles: str) -> list[Any]:
    """A tuple a row: of `roles`, or else of all that the shape has."""
    _, frame = read_rows(job, file, shape)
    names = roles or [role.name for role in shape.roles]
    return list(zip(*(frame[name].tolist() for name in names), strict=True))


def await_consensus(job: Job, study: Study) -> None:
    if stored_revision(study, CONSENSUS.name) < job.arguments.get("revision", -1):
        raise PostponedError(1)
