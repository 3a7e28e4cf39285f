"""Items' slots: how many there are, and giving them back."""

import time

from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Greatest, Least

from annotate.items.models import Item
from annotate.people.models import Member
from annotate.queue import budget
from annotate.queue.models import Lease
from annotate.studies.models import Study
from moodcrowd.database import execute, fetch_all, fetch_one

OVERDUE = """
    SELECT lease.id, study_id FROM annotate_lease lease
    JOIN annotate_member member ON member.id = lease.member_id
    WHERE state = 'open' AND expires_at < %s
"""


def apply_vote_policy(study: Study) -> None:
    """Reopen or finish items to suit the policy. A worker then plans any adaptive votes."""
    tasks = study.items.filter(role=Item.Role.TASK)
    if study.adaptive:
        cap = Greatest(Least("answered", Value(study.max_votes)), Value(study.first_cap))
        tasks.update(cap=cap, priority=0)
    else:
        tasks.update(cap=study.first_cap, priority=0, in_sample=False)


def close_lease(study: Study, lease_id: int, state: Lease.State, reason: str = "") -> bool:
    """End an open lease with no answer, and give its slot and its pay back."""
    closed = fetch_one(
        "UPDATE annotate_lease SET state = %s, reason = %s WHERE id = %s AND state = 'open' "
        "RETURNING item_id, holds_slot",
        [state.value, reason, lease_id],
    )
    if closed:
        if closed[1]:
            execute("UPDATE annotate_item SET leased = leased - 1 WHERE id = %s", [closed[0]])
        budget.charge(study, -1)
    return bool(closed)


def withdraw_lease(member: Member) -> None:
    for lease in member.leases.filter(state=Lease.State.OPEN):
        close_lease(member.study, lease.pk, Lease.State.EXPIRED)


def expire_leases(study: Study | None = None) -> None:
    """Return overdue items to the line, in `study` or in every study."""
    for lease_id, study_id in fetch_all(OVERDUE, [time.time()]):
        if study is None or study.pk == study_id:
            # A transaction each: holding one item while waiting for a lease could deadlock.
            with transaction.atomic():
                close_lease(study or Study.objects.get(pk=study_id), lease_id, Lease.State.EXPIRED)
