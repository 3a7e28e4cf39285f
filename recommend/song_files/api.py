from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import parsers, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.jobs.api import ACCEPTED, accepted
from moodcrowd.accounts.authentication import account_of
from moodcrowd.web.rest import validated
from recommend.catalog.access import CatalogAPI
from recommend.song_files.actions import FEATURES_HELP, MIDPOINT_HELP, request_import


class SongImportSerializer(serializers.Serializer[Any]):
    file = serializers.ListField(
        child=serializers.FileField(allow_empty_file=True),
        help_text="Tables of songs, tag dumps, audio files, or a zip of audio.",
    )
    columns = serializers.JSONField(
        default=dict, help_text='Where names are unclear: `{"artist": "act", "mood": "class"}`.'
    )
    midpoint = serializers.FloatField(
        required=False, min_value=-1e6, max_value=1e6, help_text=MIDPOINT_HELP
    )
    features = serializers.ListField(
        child=serializers.CharField(), required=False, help_text=FEATURES_HELP
    )

    def validate_columns(self, columns: Any) -> Any:
        return serializers.DictField(child=serializers.CharField(allow_blank=True)).run_validation(
            columns
        )


class SongImports(CatalogAPI):
    parser_classes = [parsers.MultiPartParser]

    @extend_schema(request=SongImportSerializer, responses=ACCEPTED)
    def post(self, request: Request) -> Response:
        """Add to the catalog. The job's `result` says what was added, and what was left out."""
        sent = validated(SongImportSerializer, request)
        return accepted(request_import(account_of(request), **sent))
