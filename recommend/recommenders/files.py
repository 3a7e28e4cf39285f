"""Files of interactions: asking for their import, and reading them in a worker."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from rest_framework import serializers

from annotate.imports.staging import NamedFile, stage
from mlcore.errors import InputError
from moodcrowd.jobs.actions import request_job
from moodcrowd.jobs.kinds import JobKind
from moodcrowd.jobs.models import Job

if TYPE_CHECKING:
    import pandas as pd

    from mlcore.tables import Shape
    from mlcore.tables.table import Table


class InteractionFileSerializer(serializers.Serializer[Any]):
    file = serializers.FileField(allow_empty_file=True)
    columns = serializers.JSONField(
        default=dict, help_text='Where names are unclear: `{"user": "buyer"}`.'
    )

    def validate_columns(self, columns: Any) -> Any:
        names = serializers.DictField(child=serializers.CharField(allow_blank=True))
        return names.run_validation(columns)


def request_import(
    kind: JobKind, user: User, file: UploadedFile | None, columns: Mapping[str, str] | None = None
) -> Job:
    staged = stage([file] if file is not None else [], None, user)
    arguments = {"upload": staged.pk, "file": staged.title, "columns": columns or {}}
    return request_job(kind, arguments, user=user)


def read_file(
    file: NamedFile, shapes: Sequence["Shape"], columns: Mapping[str, str]
) -> tuple["Table", "pd.DataFrame"]:
    """The file in the first shape that it fits. One that fits none gets the first's message."""
    from mlcore.tables import ColumnError
    from mlcore.tables.columns.shaping import apply_roles, find_roles
    from mlcore.tables.table import load_table

    errors = []
    for shape in shapes:
        table = load_table(file.path, shape, columns, name=file.name)
        try:
            found = find_roles(table, shape, columns)
        except ColumnError as error:
            errors.append(error)
            if "several" in error.cause:
                break
            continue
        if (rows := apply_roles(table, shape.roles, found)).empty:
            raise InputError(f"{file.name} has no rows.")
        return table, rows
    others = ", ".join(map(repr, errors[0].candidates[:12])) or "none"
    raise InputError(f'{errors[0].cause}. Rename one of these to "{errors[0].role}": {others}.')


def check_lengths(table: "Table", rows: "pd.DataFrame", limits: Mapping[str, int]) -> None:
    for column, limit in limits.items():
        if column in rows and (long := rows[column].str.len() > limit).any():
            raise table.error(long.idxmax(), f"the {column} is over {limit:,} characters")
