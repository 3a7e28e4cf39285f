from typing import Any

from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from annotate.pilot.actions import MOST_ITEMS, USUAL_ITEMS, end_pilot, start_pilot
from annotate.studies.access import StudyAPI
from moodcrowd.web.rest import validated


class PilotSerializer(serializers.Serializer[Any]):
    items = serializers.IntegerField(min_value=1, max_value=MOST_ITEMS, default=USUAL_ITEMS)


class PilotEndSerializer(serializers.Serializer[Any]):
    keep_answers = serializers.BooleanField(
        default=None,
        allow_null=True,
        help_text="By default true, unless the instructions or questions changed in the pilot.",
    )
    again = serializers.IntegerField(
        min_value=0, max_value=MOST_ITEMS, default=0, help_text="The items of another pilot."
    )


@extend_schema(tags=["studies"])
class StartPilot(StudyAPI):
    serializer_class = PilotSerializer

    @extend_schema(responses={201: PilotSerializer})
    def post(self, request: Request, slug: str) -> Response:
        """Open the study on a few random items, which get three votes each."""
        start_pilot(self.study, **validated(PilotSerializer, request))
        return Response({"items": self.study.pilot_items}, status=201)


@extend_schema(tags=["studies"])
class EndPilot(StudyAPI):
    serializer_class = PilotEndSerializer

    def post(self, request: Request, slug: str) -> Response:
        """Go on to every item. Answers that are not kept stay stored and paid, but do not count."""
        kept = end_pilot(self.study, **validated(PilotEndSerializer, request))
        return Response({"keep_answers": kept, "again": self.study.pilot_items})
