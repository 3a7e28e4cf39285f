"""Finding items, with the most disputed first."""

from dataclasses import dataclass
from typing import Any

from django import forms
from django.db.models import Exists, OuterRef, Q, QuerySet

from annotate.consensus.models import Consensus
from annotate.items.models import UNFINISHED, Item
from annotate.queue.models import Lease
from annotate.studies.models import Study

FLAGGED = Lease.objects.filter(state=Lease.State.FLAGGED).values("item_id")
ITEM_FILTERS = {
    "unfinished": UNFINISHED,
    "flagged": Q(pk__in=FLAGGED),
    **{role: Q(role=role) for role in Item.Role.values if role != Item.Role.TASK},
}
VERDICT_FILTERS = {"ties": Q(label="", tie=True), "disputed": Q(dispute__gt=0)}
VERDICT_ORDERS = {"disputed": ("-dispute", "item_id"), "unsure": ("confidence", "item_id")}


class ItemSearch(forms.Form):
    q = forms.CharField(label="Search", required=False, help_text="In the text, or an exact id.")
    label = forms.CharField(required=False)
    show = forms.ChoiceField(
        required=False,
        choices=[("", "All items"), *((n, n.capitalize()) for n in VERDICT_FILTERS | ITEM_FILTERS)],
    )
    order = forms.ChoiceField(
        required=False,
        choices=[
            ("disputed", "Most disputed first"),
            ("unsure", "Least confident first"),
            ("file", "File order"),
        ],
    )


@dataclass(frozen=True)
class Found:
    """Ids for a paginator: `first`, and then `rest`. Each query can then walk its own index."""

    first: QuerySet[Any, int]
    rest: QuerySet[Any, int]
    total: int

    def __len__(self) -> int:
        return self.total

    def __getitem__(self, part: slice) -> list[int]:
        ids = list(self.first[part])
        if (missing := part.stop - part.start - len(ids)) > 0:
            start = 0 if ids else part.start - self.first.count()
            ids += self.rest[start : start + missing]
        return ids


def find_items(study: Study, *, q: str, label: str, show: str, order: str) -> Found:
    item_filter = ITEM_FILTERS.get(show, Q()) & (Q(text__icontains=q) | Q(key=q) if q else Q())
    verdict_filter = VERDICT_FILTERS.get(show, Q()) & (Q(label=label) if label else Q())
    items = study.items.filter(item_filter).order_by("pk").values_list("pk", flat=True)
    main = study.questionnaire.main
    on_main = Consensus.objects.filter(question=main.name if main else "")
    verdicts = on_main.filter(verdict_filter, study=study)
    if item_filter:
        verdicts = verdicts.filter(item__in=items.order_by())
    ordering = VERDICT_ORDERS.get(order or "disputed", ("item_id",))
    judged = verdicts.order_by(*ordering).values_list("item_id", flat=True)
    if verdict_filter:
        return Found(judged, items.none(), judged.count())
    if order == "file":
        return Found(items, items.none(), items.count())
    return Found(judged, items.filter(~Exists(on_main.filter(item=OuterRef("pk")))), items.count())
