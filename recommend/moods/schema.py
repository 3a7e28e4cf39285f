"""The shapes of the calls about moods."""

from typing import Any

from rest_framework import serializers

from recommend.moods.models import MoodSettings


class MoodSourceSerializer(serializers.Serializer[Any]):
    key = serializers.CharField()
    kind = serializers.CharField()
    title = serializers.CharField()
    study = serializers.CharField(allow_null=True, help_text="Its slug, for its own reviewers.")
    counts = serializers.DictField(child=serializers.IntegerField())


class MoodSettingsSerializer(serializers.ModelSerializer[MoodSettings]):
    words = serializers.DictField(
        child=serializers.ListField(child=serializers.CharField()),
        allow_null=True,
        help_text="The folksonomy: words or phrases, by mood. Null restores the default.",
    )

    class Meta:
        model = MoodSettings
        fields = ["words", "confidence", "threshold", "wordnet", "positive_seeds", "negative_seeds"]

    def to_representation(self, instance: MoodSettings) -> dict[str, Any]:
        return super().to_representation(instance) | {"words": instance.folksonomy.words}


class MoodOverviewSerializer(serializers.Serializer[Any]):
    current = serializers.BooleanField(help_text="False while a change is being worked in.")
    error = serializers.CharField(allow_null=True)
    tracks = serializers.IntegerField()
    moods = serializers.DictField(child=serializers.IntegerField())
    bases = serializers.DictField(child=serializers.IntegerField())
    cells = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="The map: valence and arousal in tenths, rounded down, and the tracks there.",
    )


class SourceFiguresSerializer(MoodSourceSerializer):
    figures = serializers.DictField(
        help_text="Tag statistics for `4q`, threshold sweeps for `lyrics`, and accuracy against "
        "coverage for `features` and `estimate`. `lacks` says why a source labels nothing."
    )


class SourcePairSerializer(serializers.Serializer[Any]):
    source = serializers.CharField()  # type: ignore[assignment]
    versus = serializers.CharField()


class SourceComparisonSerializer(serializers.Serializer[Any]):
    labels = serializers.ListField(child=serializers.CharField())
    matrix = serializers.ListField(
        child=serializers.ListField(child=serializers.IntegerField()),
        help_text="A row for each label of `source`, and a column for each of `versus`.",
    )
    tracks = serializers.IntegerField()
    disagreements = serializers.IntegerField()
    accuracy = serializers.FloatField(allow_null=True)
    low = serializers.FloatField(allow_null=True)
    high = serializers.FloatField(allow_null=True)
    majority = serializers.FloatField(allow_null=True)
