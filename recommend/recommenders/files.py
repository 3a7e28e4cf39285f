"""Asking for the import of a file of interactions."""

from collections.abc import Mapping
from typing import Any

from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from rest_framework import serializers

from annotate.imports.staging import stage
from moodcrowd.jobs.actions import request_job
from moodcrowd.jobs.kinds import JobKind
from moodcrowd.jobs.models import Job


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
