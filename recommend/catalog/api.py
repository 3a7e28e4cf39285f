from typing import Any

from django.shortcuts import get_object_or_404
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request

from moodcrowd.web.media import AUDIO_REPLY, serve_audio
from recommend.catalog.access import CatalogAPI
from recommend.catalog.models import Track


class TrackAudio(CatalogAPI):
    @extend_schema(responses=AUDIO_REPLY)
    def get(self, request: Request, pk: int) -> Any:
        return serve_audio(request._request, get_object_or_404(Track, pk=pk).audio)
