"""The bodies of the player's calls."""

from typing import Any

from rest_framework import serializers as s

from annotate.games.models import MAX_NICKNAME


class PlayerSerializer(s.Serializer[Any]):
    nickname = s.CharField(max_length=MAX_NICKNAME)
    games = s.ListField(child=s.CharField(), read_only=True)


class LeaderSerializer(s.Serializer[Any]):
    nickname = s.CharField()
    points = s.IntegerField()
    you = s.BooleanField()


class EarningSerializer(s.Serializer[Any]):
    points = s.IntegerField()
    words = s.ListField(child=s.CharField())


class ScoreboardSerializer(s.Serializer[Any]):
    points = s.IntegerField()
    rank = s.IntegerField(allow_null=True)
    unseen_points = s.IntegerField(help_text="Earned since your last match began.")
    earned_since = EarningSerializer(many=True)
    leaders = LeaderSerializer(many=True)


class RoundSerializer(s.Serializer[Any]):
    id = s.CharField()
    item = s.DictField(help_text="`text`, and any `tokens`, `audio` and `clip`, as in a task.")
    outcome = s.DictField(allow_null=True, help_text="Null until the round is scored.")


class MatchSerializer(s.Serializer[Any]):
    state = s.ChoiceField(["waiting", "playing", "done"])
    partner = s.CharField(required=False, allow_null=True, help_text="A live partner's nickname.")
    rounds = RoundSerializer(many=True, required=False)


class PollSerializer(s.Serializer[Any]):
    state = s.ChoiceField(["waiting", "starting", "playing", "finished", "scored"])
    partner = s.ChoiceField(["live", "recorded", "simulated", "none"], required=False)
    starts_in = s.FloatField(required=False, help_text="Seconds.")
    view = s.DictField(required=False, help_text="What the game's rules let you see.")
    outcome = s.DictField(required=False, help_text="`points`, `pending` and the game's own parts.")
