"""Points, which a round earns when it ends or when a later player bears it out."""

import time

from django.db.models import F, QuerySet

from annotate.games.game import Outcome
from annotate.games.models import Round, Standing


def standing_of(turn: Round) -> QuerySet[Standing]:
    return Standing.objects.filter(player=turn.member_id, game=turn.game)


def pending_rounds(turn: Round, item_id: int) -> QuerySet[Round]:
    """Others' rounds on an item that a later player may add points to."""
    rounds = Round.objects.filter(item=item_id, question=turn.question, pending=True)
    return rounds.exclude(member=turn.member_id)


def award(turn: Round, outcome: Outcome) -> None:
    """Give a round its outcome, or a later one in its place. The caller has the study's turn."""
    gain = outcome.points - turn.points
    late = gain if turn.state == Round.State.SCORED else 0
    turn.points, turn.result, turn.agreement, turn.pending = outcome
    turn.state, turn.setup = Round.State.SCORED, {}
    if late:
        turn.late_points, turn.paid_at = turn.late_points + late, time.time()
    turn.save()
    if gain:
        standing_of(turn).update(points=F("points") + gain, unseen_points=F("unseen_points") + late)
