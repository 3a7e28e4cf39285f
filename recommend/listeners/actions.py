"""Liking, skipping, and taking it back."""

import time

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import QuerySet

from mlcore.driving.rule import time_of_day
from recommend.catalog.models import Track
from recommend.listeners.models import Interaction, Reaction
from recommend.listeners.subject import TRACKS


def reactions_of(account: User) -> QuerySet[Reaction]:
    return Reaction.objects.filter(account=account).select_related("track").order_by("-time")


def react(account: User, track: Track, *, liked: bool, hour: int | None = None) -> Reaction:
    """The latest word on a track stands. `hour` is on the listener's own clock."""
    fields = {"liked": liked, "time": time.time(), "context": time_of_day(hour) or ""}
    with transaction.atomic():
        reaction, _ = Reaction.objects.update_or_create(fields, account=account, track=track)
        TRACKS.note_feedback()
    return reaction


def forget(reactions: QuerySet[Reaction]) -> None:
    with transaction.atomic():
        reactions.delete()
        TRACKS.note_feedback()


def delete_interactions() -> None:
    """All that files of interactions brought, and the example's simulated listeners."""
    with transaction.atomic():
        Interaction.objects.all().delete()
        TRACKS.note_feedback()
