"""The job that reads a file of word norms."""

from typing import Any

from annotate.imports.staging import discard, files_of, staged_upload
from mlcore.affect.norms import check_scale
from mlcore.errors import InputError
from mlcore.tables import ColumnError
from mlcore.tables.columns.shaping import apply_roles, find_roles
from mlcore.tables.shapes import NORMS
from mlcore.tables.table import load_table
from moodcrowd.jobs.models import Job
from recommend.moods.actions import set_norms
from recommend.moods.freshness import request_moods


def import_norms(job: Job) -> dict[str, Any]:
    staged = staged_upload(job.arguments["upload"])
    (file,), low, high = files_of(staged), job.arguments["lowest"], job.arguments["highest"]
    try:
        table = load_table(file.path, NORMS, {}, name=file.name)
        rows = apply_roles(table, NORMS.roles, find_roles(table, NORMS, {}))
    except ColumnError as error:
        raise InputError(f"{error.cause}. Give it the header {error.role!r}.") from None
    ratings = rows[["valence", "arousal"]]
    if (outside := ((ratings < low) | (ratings > high)).any(axis=1)).any():
        cause = f"a rating is outside {low:g} to {high:g}. Give the norms' own scale"
        raise table.error(outside.idxmax(), cause)
    check_scale(ratings.max(axis=None), (low, high))
    scaled = (1 + 8 * (ratings - low) / (high - low)).round(4)
    set_norms(zip(rows["word"].tolist(), *scaled.T.to_numpy().tolist(), strict=True))
    discard(staged)
    request_moods()
    return {"message": f"Imported norms for {len(rows):,} words.", "words": len(rows)}
