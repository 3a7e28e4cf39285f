"""A listener's history, read afresh for each request, so that a like acts at once."""

from collections import Counter
from typing import NamedTuple

from django.contrib.auth.models import User
from django.db.models import Sum

from mlcore.errors import InputError
from mlcore.recommenders.history import History
from moodcrowd.database import fetch_all
from recommend.catalog.models import Play
from recommend.catalog.names import checked_name
from recommend.listeners.models import Interaction

REACTIONS = "SELECT track_id, liked FROM recommend_reaction WHERE account_id = %s ORDER BY time"


class Taste(NamedTuple):
    history: History
    verb: str
    """What a reason may truly say that they did with the tracks of the history."""


def own_taste(account: User) -> Taste:
    rows = fetch_all(REACTIONS, [account.pk])
    likes, skips = ([str(pk) for pk, liked in rows if liked == kind] for kind in (True, False))
    return Taste(History(likes=likes, skips=skips), "liked")


def imported_taste(name: str) -> Taste:
    listener = checked_name(name).casefold()
    played = Play.objects.filter(listener=listener).values_list("track").annotate(Sum("count"))
    plays = Counter[str]({str(pk): count for pk, count in played})
    rows = Interaction.objects.filter(listener=listener).order_by("time", "pk")
    skipped, ratings = {}, {}
    for pk, rating, weight in rows.values_list("track", "rating", "weight"):
        plays.update({str(pk): max(weight, 0)})
        skipped[str(pk)] = weight < 0
        ratings |= {} if rating is None else {str(pk): rating}
    if not plays:
        raise InputError(f"No imported history has the user {name!r}.", field="user")
    skips = [item for item, is_skipped in skipped.items() if is_skipped]
    return Taste(History(likes=plays, skips=skips, ratings=ratings), "played")
