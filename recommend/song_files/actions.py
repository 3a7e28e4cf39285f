from collections.abc import Sequence
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile

from annotate.imports.staging import stage
from moodcrowd.jobs.actions import request_job
from moodcrowd.jobs.models import Job
from recommend.song_files.jobs import IMPORT

MIDPOINT_HELP = (
    "Only for files with both valence and arousal: the neutral value, such as 5 for ratings "
    "from 1 to 9. It is taken to be 0 where some are negative."
)
FEATURES_HELP = (
    "Columns of numbers are features, unless they look like ids, dates or counts. Name any of "
    "those that the models should learn from all the same."
)


def request_import(user: User, file: Sequence[UploadedFile], **options: Any) -> Job:
    """`options` are `columns`, a column's name by its role, `midpoint` and `features`."""
    staged = stage(file, None, user)
    return request_job(IMPORT, {"upload": staged.pk, "file": staged.title, **options}, user=user)
