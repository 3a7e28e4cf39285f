"""Writing a checked import, in one transaction."""

from typing import Any

from django.db import connection

from annotate.imports.actions import Options
from annotate.imports.plan import Plan
from annotate.items.actions import add_items, item_ids, set_role
from annotate.items.models import Item
from annotate.items.word_index import index_texts
from annotate.people.actions import members_named
from annotate.queue.models import Answer
from annotate.queue.recording import NewAnswer, record_answers
from annotate.studies.actions import update_study
from annotate.studies.models import Study
from annotate.studies.revisions import changing
from mlcore.batches import batches
from moodcrowd.database import execute, json_text, on_postgresql, update_rows
from moodcrowd.jobs.running import PostponedError


def write_plan(study: Study, plan: Plan, options: Options) -> dict[str, Any]:
    checked_against = study.questions
    keys = list({vote.key for vote in plan.votes} - plan.known.keys())
    names = {vote.annotator for vote in plan.votes}
    make_room()
    with changing(study):
        if study.questions != checked_against:
            raise PostponedError(0)
        if plan.new_labels:
            update_study(study, questions=[q.model_dump(mode="json") for q in plan.questions])
        added = add_items(study, plan.items)
        complete_items(study, plan)
        update_rows(Item, ["truth"], [(json_text(truth), pk) for pk, truth in plan.truths.items()])
        if role := options.role_with_truth:
            give_role(study, plan.promoted, role)
        items = {key: known.pk for key, known in plan.known.items()} | item_ids(study, keys)
        members = members_named(study, names)
        answers = [
            NewAnswer(items[key], members[name], values, seconds)
            for key, name, values, seconds in plan.votes
        ]
        recorded = record_answers(study, answers, Answer.Source.IMPORT)
    with_role = sum(item.role == role for item in plan.items) + len(plan.promoted)
    return {
        "items": added,
        "known_items": len(plan.known),
        "completed_items": len(plan.completed),
        "items_without_text": sum(item.role == Item.Role.WITHDRAWN for item in plan.items),
        "truths": len(plan.truths),
        "gold": with_role * options.gold,
        "practice": with_role * options.practice,
        "votes": recorded.added,
        "corrected_votes": recorded.corrected,
        "known_votes": recorded.unchanged,
        "annotators": len(names),
        "new_labels": plan.new_labels,
    }


def make_room() -> None:
    """With indexes and journals in this worker's memory, SQLite is held a quarter less long."""
    if not (on_postgresql() or connection.in_atomic_block):
        execute("PRAGMA cache_size = -65536")
        execute("PRAGMA temp_store = MEMORY")


def complete_items(study: Study, plan: Plan) -> None:
    ids = [plan.known[item.key].pk for item in plan.completed]
    rows = [
        (*item[1:5], json_text(item.extra) if item.extra else None, pk)
        for item, pk in zip(plan.completed, ids, strict=True)
    ]
    update_rows(Item, ["text", "audio", "clip_start", "clip_end", "extra"], rows)
    index_texts(study, zip(ids, (item.text for item in plan.completed), strict=True))
    give_role(study, ids, Item.Role.TASK)
    columns = (name for item in plan.completed[:1] for name in item.extra or ())
    study.columns = list(dict.fromkeys([*study.columns, *columns]))
    study.save(update_fields=["columns"])


def give_role(study: Study, ids: list[int], role: Item.Role) -> None:
    for batch in batches(ids, 20_000):
        set_role(study, Item.objects.filter(pk__in=batch), role)
