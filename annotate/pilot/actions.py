"""Starting and ending a pilot. Only its items have a cap, so the queue needs no rule for it."""

from collections import Counter

from django.db.models import Exists, OuterRef

from annotate.items.models import Item, by_lot
from annotate.people.models import Member
from annotate.queue.models import Answer, Lease
from annotate.queue.replies import edition
from annotate.queue.slots import apply_vote_policy
from annotate.studies.models import Study
from annotate.studies.revisions import changing
from mlcore.errors import InputError
from moodcrowd.database import add_to_rows

USUAL_ITEMS, MOST_ITEMS = 50, 1000


def start_pilot(study: Study, items: int = USUAL_ITEMS) -> None:
    """Open the study on a random draw of its unanswered tasks, each at full overlap."""
    with changing(study):
        if study.pilot_items:
            raise InputError("A pilot is running already. End it first.")
        tasks = study.items.filter(role=Item.Role.TASK)
        drawn = list(
            tasks.filter(answered=0).order_by(by_lot("pk")).values_list("pk", flat=True)[:items]
        )
        if not drawn:
            raise InputError("A pilot needs items that nobody has answered. Add some first.")
        tasks.update(cap=0, priority=0)
        Item.objects.filter(pk__in=drawn).update(cap=study.overlap_votes, in_sample=True)
        study.pilot_items, study.pilot_edition = len(drawn), edition(study)
        study.status = Study.Status.OPEN
        study.save(update_fields=["pilot_items", "pilot_edition", "status"])


def asks_otherwise(study: Study) -> bool:
    """Whether the instructions or the questions have changed since the pilot began."""
    return edition(study) != study.pilot_edition


def end_pilot(study: Study, *, keep_answers: bool | None = None, again: int = 0) -> bool:
    """Offer every item, or try `again` so many. Returns whether the pilot's answers still count.

    By default they do, unless annotators are now asked something else.
    """
    with changing(study):
        if not study.pilot_items:
            raise InputError("No pilot is running.")
        keep = not asks_otherwise(study) if keep_answers is None else keep_answers
        if not keep:
            set_answers_aside(study)
        study.pilot_items = 0
        study.save(update_fields=["pilot_items"])
        apply_vote_policy(study)
        if again:
            start_pilot(study, again)
    return keep


def set_answers_aside(study: Study) -> None:
    """They stay stored and paid for. Their items are asked afresh, also of the same people."""
    members = Member.objects.filter(study=study).select_for_update(no_key=True).order_by("pk")
    list(members.values_list("pk"))  # No answer arrives meanwhile.
    items = study.items.filter(role=Item.Role.TASK, cap__gt=0)
    answers = Answer.objects.live().filter(item__in=items, source=Answer.Source.TASK)
    theirs = answers.filter(member=OuterRef("member"), item=OuterRef("item"))
    Lease.objects.filter(Exists(theirs), item__in=items).update(state=Lease.State.EXPIRED)
    counted = Counter(answers.filter(hidden=False).values_list("item_id", flat=True))
    add_to_rows(Item, "answered", {item: -count for item, count in counted.items()})
    answers.update(source=Answer.Source.PILOT, superseded=True)
