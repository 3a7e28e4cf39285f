"""The import job: read, check, and only then write."""

from typing import Any

from annotate.imports.actions import Options
from annotate.imports.filters import apply_filters
from annotate.imports.labels import reader_kinds
from annotate.imports.plan import Planner
from annotate.imports.report import summary
from annotate.imports.staging import discard, files_of, staged_upload
from annotate.imports.writing import write_plan
from annotate.studies.models import Study
from mlcore.errors import InputError
from mlcore.tables import ColumnError, read_upload
from moodcrowd.jobs.models import Job


def run_import(job: Job) -> dict[str, Any]:
    study, staged = Study.objects.get(pk=job.study_id or 0), staged_upload(job.arguments["upload"])
    options = Options(**job.arguments["options"])
    job.report(0.05, "Reading the file")
    file, *others = files_of(staged)
    if others:
        raise InputError("Send one table at a time.")
    try:
        upload = read_upload(
            *file, questions=reader_kinds(study.questionnaire), columns=options.columns
        )
    except ColumnError as error:
        choices = ", ".join(map(repr, error.candidates[:12]))
        raise InputError(
            f'{error.cause}. Name one in `columns`, as {{"{error.role}": ...}}: {choices}.'
        ) from None
    job.report(0.35, "Checking every row")
    plan = Planner(study, upload, file.name, options).make()
    left_out = apply_filters(study, plan, options)
    job.report(0.7, "Storing")
    counts = write_plan(study, plan, options) | {"left_out": left_out}
    discard(staged)
    return {"message": summary(counts), **counts, "layout": upload.layout, "notes": upload.notes}
