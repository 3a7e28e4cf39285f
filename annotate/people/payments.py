"""What each annotator is owed. It names people, so only owners see it."""

from collections.abc import Iterator
from typing import Any

from django.db.models import Sum

from annotate.people.models import Member
from annotate.queue.models import Answer
from annotate.studies.models import Study

COLUMNS: dict[str, type] = {
    "participant": str,
    "annotator": str,
    "status": str,
    "answers": int,
    "practice_answers": int,
    "minutes": float,
    "pay": float,
    "session": str,
}


def payment_rows(study: Study) -> Iterator[tuple[Any, ...]]:
    """Everyone who answered in the site, also the excluded: whom to pay is the owner's call."""
    answers, in_queue = study.answers.all(), [Answer.Source.TASK, Answer.Source.PRACTICE]
    paid_for = answers.live().filter(source__in=in_queue) | answers.set_aside()
    seconds = dict(paid_for.values_list("member_id").annotate(Sum("seconds")))
    for member in Member.objects.filter(study=study, answered__gt=0).order_by("pk"):
        yield (
            member.name,
            member.pseudonym,
            member.status,
            member.answered,
            member.practised,
            round((seconds.get(member.pk) or 0) / 60, 1),
            float(round(member.answered * study.pay_per_answer, 2)),
            member.origin.get("SESSION_ID", ""),
        )
