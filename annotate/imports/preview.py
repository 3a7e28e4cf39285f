"""How an upload would be read, from its first rows. Nothing is stored."""

from dataclasses import dataclass, field
from typing import Any

from annotate.imports.bundle import opened
from annotate.imports.guessing import NO_VOTES, site_kind
from annotate.imports.labels import missing_labels, reader_kinds
from annotate.imports.models import StagedUpload
from annotate.imports.reading import preview_bundle
from annotate.imports.staging import files_of
from annotate.transfer.layout import IS_ARCHIVE, is_archive
from mlcore.errors import InputError
from mlcore.tables import ColumnError


@dataclass
class Reading:
    layout: str | None = None
    """`items`, a layout of votes, or `study` for a whole one."""
    columns: list[str] = field(default_factory=list)
    rows: list[list[str]] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    questions: list[dict[str, Any]] = field(default_factory=list)
    missing_labels: dict[str, list[str]] = field(default_factory=dict)
    audio_files: int = 0
    unclear: dict[str, Any] | None = None
    """A `role` whose column must be chosen from `candidates`, and the `cause`."""
    error: str | None = None


def preview_of(staged: StagedUpload, columns: dict[str, str]) -> Reading:
    reading, study = Reading(), staged.study
    try:
        if is_archive(files := files_of(staged)):
            return Reading("study", error=IS_ARCHIVE if study else None)
        with opened(files) as bundle:
            reading.audio_files = len(bundle.audio)
            kinds = reader_kinds(study.questionnaire) if study else {}
            preview = preview_bundle(bundle, kinds, columns)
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
    if not study and preview.layout == "items":
        reading.error = NO_VOTES
    return reading


def unclear(error: ColumnError) -> dict[str, Any]:
    return {"role": error.role, "cause": error.cause, "candidates": error.candidates}
