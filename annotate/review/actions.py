"""Making and undoing rulings."""

from typing import Any

from django.utils import timezone

from annotate.consensus.models import Ruling, as_label
from annotate.items.models import Item
from annotate.people.models import Member
from annotate.studies.revisions import changing
from mlcore.errors import InputError


def make_ruling(
    reviewer: Member, item: Item, question: str, value: Any, *, audit: bool = False
) -> Ruling:
    """Settle one question about an item. A second ruling replaces the first."""
    with changing(reviewer.study):
        asked = reviewer.study.questionnaire[question]
        if not asked.has_consensus:
            raise InputError(f"{question!r} has no consensus to overrule.", field="question")
        try:
            value = asked.clean(value, item.content)
        except InputError as error:
            raise InputError(str(error), field="value") from None
        latest = {"value": value, "reviewer": reviewer, "created_at": timezone.now()}
        first = latest | {"audit": audit}
        if crowd := item.verdicts.filter(question=question).first():
            first |= {"crowd_value": crowd.value, "crowd_confidence": crowd.confidence}
        return item.rulings.update_or_create(
            question=question, defaults=latest, create_defaults=first
        )[0]


def undo_ruling(item: Item, question: str) -> None:
    """Give the item back to the crowd. Undoing it twice is the same as once."""
    with changing(item.study):
        for ruling in item.rulings.filter(question=question):
            # The next ruling may come before the next consensus, and must not find this one there.
            verdict = item.verdicts.filter(question=question)
            if ruling.crowd_confidence is None:
                verdict.delete()
            else:
                verdict.update(
                    value=ruling.crowd_value,
                    label=as_label(ruling.crowd_value),
                    confidence=ruling.crowd_confidence,
                    tie=ruling.crowd_value is None,
                )
            ruling.delete()
