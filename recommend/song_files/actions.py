from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from annotate.imports.staging import stage, staged_upload
from mlcore.errors import InputError
from moodcrowd.jobs.actions import request_job
from moodcrowd.jobs.models import Job
from recommend.song_files.jobs import IMPORT

MIDPOINT_HELP = (
    "Only for files with both valence and arousal: the neutral value, such as 5 for ratings "
    "from 1 to 9. It is taken to be 0 where some are negative."
)


def request_import(user: User, file: Sequence[UploadedFile], **options: Any) -> Job:
    """`options` are `columns`, a column's name by its role, and `midpoint`."""
    staged = stage(file, None, user)
    return request_job(IMPORT, {"upload": staged.pk, "file": staged.title, **options}, user=user)


def name_column(job: Job, user: User, column: str) -> Job:
    """Answer a failed import's question, and read the same upload again in its place."""
    unclear = (job.result or {}).get("unclear")
    if not unclear or column not in unclear["candidates"]:
        raise InputError("Choose one of the file's columns.")
    staged_upload(job.arguments["upload"])
    answers = job.arguments.get("answers", {})
    answers.setdefault(unclear["file"], {})[unclear["role"]] = column
    again = request_job(IMPORT, job.arguments | {"answers": answers}, user=user)
    job.delete()
    return again
