"""The work behind a preview. It loads pandas, so it is not for web processes."""

from typing import Any

from annotate.imports.bundle import opened
from annotate.imports.guessing import NO_VOTES, site_kind
from annotate.imports.labels import missing_labels
from annotate.imports.models import StagedUpload
from annotate.imports.preview import Reading
from annotate.imports.reading import kinds_asked, preview_bundle
from annotate.imports.staging import files_of
from annotate.transfer.layout import IS_ARCHIVE, is_archive
from mlcore.errors import InputError
from mlcore.tables import ColumnError


def read_first_rows(staged: StagedUpload, columns: dict[str, str]) -> Reading:
    reading, study = Reading(), staged.study
    try:
        if is_archive(files := files_of(staged)):
            return Reading("study", error=IS_ARCHIVE if study else None)
        with opened(files) as bundle:
            reading.audio_files = len(bundle.audio)
            preview = preview_bundle(bundle, kinds_asked(bundle, study, {}), columns)
    except ColumnError as error:
        reading.unclear = unclear(error)
        return reading
    except InputError as error:
        return Reading(error=str(error))
    reading.layout, reading.roles, reading.error = preview.layout, preview.roles, preview.error
    reading.columns, reading.rows = preview.columns, preview.rows
    reading.unclear = unclear(preview.ambiguity) if preview.ambiguity else None
    for found in preview.questions:
        reading.questions.append(
            {"name": found.name, "kind": site_kind(found), "labels": found.labels}
        )
        if study and (missing := missing_labels(study.questionnaire[found.name], found.labels)):
            reading.missing_labels[found.name] = missing
    if bundle.config:
        reading.questions = [
            {"labels": [], **stated} for stated in bundle.config.questions.values()
        ]
        reading.layout = reading.layout if bundle.table or bundle.audio else "label-studio-config"
    elif not study and preview.layout == "items":
        reading.error = NO_VOTES
    return reading


def unclear(error: ColumnError) -> dict[str, Any]:
    return {"role": error.role, "cause": error.cause, "candidates": error.candidates}
