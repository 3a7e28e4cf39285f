"""The bodies of the team's calls."""

from typing import Any

from rest_framework import serializers as s


class GameSerializer(s.Serializer[Any]):
    name = s.CharField()
    title = s.CharField()
    on = s.BooleanField()
    unanswered = s.ListField(
        child=s.CharField(), help_text="Required questions that it leaves out."
    )
    players = s.IntegerField()
    matches = s.IntegerField()
    live_matches = s.IntegerField()
    rounds = s.IntegerField()
    answers = s.IntegerField()
    agreement = s.FloatField(allow_null=True)
    agreement_means = s.CharField()


class GamesSerializer(s.Serializer[Any]):
    games = GameSerializer(many=True)
    hidden_tags = s.ListField(child=s.CharField())


class SwitchesSerializer(s.Serializer[Any]):
    on = s.DictField(child=s.BooleanField(), help_text='Such as `{"moodswings": true}`.')


class PlayerRowSerializer(s.Serializer[Any]):
    pseudonym = s.CharField(source="member.pseudonym", read_only=True)
    nickname = s.CharField(read_only=True)
    points = s.IntegerField(read_only=True)
    hidden = s.BooleanField(help_text="Whether the nickname is kept from other players.")


class HiddenTagSerializer(s.Serializer[Any]):
    tag = s.CharField()
    hidden = s.BooleanField()


class IndependentSerializer(s.Serializer[Any]):
    independent = s.BooleanField(
        default=False, help_text="Only the samples from before the partner's cursor was seen."
    )


class MeanTraceQuerySerializer(s.Serializer[Any]):
    independent = s.BooleanField(
        default=True, help_text="False adds the samples from after the partner's cursor was seen."
    )


class MomentSerializer(s.Serializer[Any]):
    second = s.IntegerField()
    traces = s.IntegerField()
    valence = s.FloatField()
    valence_spread = s.FloatField(help_text="The standard deviation between traces.")
    arousal = s.FloatField()
    arousal_spread = s.FloatField()
