from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.imports.actions import Options, request_import
from annotate.imports.staging import stage
from annotate.jobs.api import ACCEPTED, accepted
from annotate.studies.access import StudyAPI
from moodcrowd.web.rest import validated


def flag(about: str) -> serializers.BooleanField:
    return serializers.BooleanField(default=False, help_text=about)


class ImportSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        help_text="A table of items or votes, or another tool's export.",
    )
    columns = serializers.JSONField(
        default=dict, help_text='Where names are unclear: `{"text": "body", "label": "tone"}`.'
    )
    gold = flag("Items that have a `truth` become gold items.")
    practice = flag("Items that have a `truth` become practice items.")
    add_labels = flag("Add the labels that the study lacks, instead of refusing the file.")
    tweet_filters = flag("Leave out retweets, short texts and texts with many hashtags.")
    remove_near_duplicates = flag("Leave out texts that nearly repeat an earlier one.")

    def validate_columns(self, columns: Any) -> Any:
        if not isinstance(columns, dict) or not all(
            isinstance(name, str) and "\0" not in role + name for role, name in columns.items()
        ):
            raise serializers.ValidationError("Expected a JSON object of column names.")
        return columns


class Imports(StudyAPI):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(tags=["import"], request=ImportSerializer, responses=ACCEPTED)
    def post(self, request: Request, slug: str) -> Response:
        """Import items or votes, all or nothing. The job's `result` says what was added."""
        sent = validated(ImportSerializer, request)
        files = sent.pop("file")
        options = Options(**sent)
        return accepted(request_import(stage(files, self.study, self.member.user), options))
