from django.conf import settings
from django.db import models

from recommend.catalog.models import MAX_NAME_LENGTH, Track

MAX_CONTEXT_LENGTH = 60


class LastfmLink(models.Model):
    """The imported Last.fm history that an account has taken as its own taste."""

    account = models.OneToOneField(
        settings.AUTH_USER_MODEL, models.CASCADE, primary_key=True, related_name="+"
    )
    name = models.CharField(max_length=MAX_NAME_LENGTH, help_text="In lower case.")


class Reaction(models.Model):
    """An account's like or skip of a track. Nobody else is shown it."""

    account = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="reactions")
    track = models.ForeignKey(Track, models.CASCADE, related_name="reactions")
    liked = models.BooleanField(help_text="False for a skip.")
    time = models.FloatField(help_text="In Unix seconds.")
    context = models.CharField(max_length=MAX_CONTEXT_LENGTH, help_text="The time of day.")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["account", "track"], name="one_reaction")]


class Interaction(models.Model):
    """A row of an imported file. Unlike a `Play`, it may be a rating or a skip, in a context."""

    listener = models.CharField(max_length=MAX_NAME_LENGTH, help_text="In lower case.")
    track = models.ForeignKey(Track, models.CASCADE, related_name="interactions")
    rating = models.FloatField(null=True)
    weight = models.FloatField(help_text="Plays, or negative for a skip.")
    time = models.BigIntegerField(help_text="In Unix seconds, or 0.")
    context = models.CharField(max_length=MAX_CONTEXT_LENGTH)
    simulated = models.BooleanField(db_default=False, help_text="Made for the example.")

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["listener", "track", "time", "context"], name="one_interaction"
            )
        ]
        indexes = [
            models.Index(fields=["id"], condition=models.Q(simulated=True), name="simulated_plays")
        ]
