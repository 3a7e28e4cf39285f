"""Writing a checked import.

Each turn leaves the study whole, and a plan holds only what the study lacks. So a job that is
killed and run again adds the rest of its file, and nothing twice.
"""

from collections import Counter
from collections.abc import Iterator
from functools import partial
from typing import Any

from annotate.imports.actions import Options
from annotate.imports.plan import Plan, Vote
from annotate.imports.turns import in_turns, refresh_statistics_after
from annotate.items.actions import NewItem, add_items, item_ids, new_positions, set_role
from annotate.items.models import Item
from annotate.items.word_index import index_texts
from annotate.people.actions import members_named
from annotate.queue.models import Answer
from annotate.queue.recording import NewAnswer, record_answers
from annotate.studies.actions import update_study
from annotate.studies.models import Study
from moodcrowd.database import json_text, update_rows
from moodcrowd.jobs.models import Job


def write_plan(job: Job, study: Study, plan: Plan, options: Options) -> dict[str, Any]:
    writer, role, turns = (
        Writer(study, plan),
        options.role_with_truth,
        partial(in_turns, job, study),
    )
    if plan.new_labels:
        questions = [question.model_dump(mode="json") for question in plan.questions]
        turns(questions, lambda _: update_study(study, questions=questions))
    turns(plan.completed, writer.complete)
    truths = [(json_text(truth), pk) for pk, truth in plan.truths.items()]
    turns(truths, partial(update_rows, Item, ["truth"]))
    if role:
        turns(plan.promoted, partial(writer.give_role, role))
    names = sorted({vote.annotator for vote in plan.votes})
    turns(names, lambda some: writer.members.update(members_named(study, some)))
    turns(list(items_beside_their_votes(plan)), writer.add)
    refresh_statistics_after(items=len(plan.items), answers=len(plan.votes))
    with_role = sum(item.role == role for item in plan.items) + len(plan.promoted)
    return {
        **writer.counts,
        "known_items": len(plan.known),
        "completed_items": len(plan.completed),
        "items_without_text": sum(item.role == Item.Role.WITHDRAWN for item in plan.items),
        "truths": len(plan.truths),
        "gold": with_role * options.gold,
        "practice": with_role * options.practice,
        "annotators": len(names),
        "new_labels": plan.new_labels,
    }


def items_beside_their_votes(plan: Plan) -> Iterator[NewItem | Vote]:
    """Both in file order. An item that came long before its votes would be paid for again."""
    items, waiting = iter(plan.items), {item.key for item in plan.items}
    for vote in plan.votes:
        while vote.key in waiting:
            yield (item := next(items))
            waiting.remove(item.key)
        yield vote
    yield from items


class Writer:
    def __init__(self, study: Study, plan: Plan) -> None:
        self.study, self.positions = study, new_positions(study, len(plan.items))
        self.items = {key: known.pk for key, known in plan.known.items()}
        self.members: dict[str, int] = {}
        self.counts = Counter(items=0, votes=0, corrected_votes=0, known_votes=0)

    def add(self, rows: list[NewItem | Vote]) -> None:
        if items := [row for row in rows if isinstance(row, NewItem)]:
            self.counts["items"] += add_items(self.study, items, self.positions)
        if votes := [row for row in rows if isinstance(row, Vote)]:
            if new := {vote.key for vote in votes if vote.key not in self.items}:
                self.items |= item_ids(self.study, list(new))
            answers = [
                NewAnswer(self.items[key], self.members[name], values, seconds)
                for key, name, values, seconds in votes
            ]
            done = record_answers(self.study, answers, Answer.Source.IMPORT)
            self.counts.update(
                votes=done.added, corrected_votes=done.corrected, known_votes=done.unchanged
            )

    def complete(self, items: list[NewItem]) -> None:
        study, ids = self.study, [self.items[item.key] for item in items]
        rows = [
            (*item[1:5], json_text(item.extra) if item.extra else None, pk)
            for item, pk in zip(items, ids, strict=True)
        ]
        update_rows(Item, ["text", "audio", "clip_start", "clip_end", "extra"], rows)
        index_texts(study, zip(ids, (item.text for item in items), strict=True))
        self.give_role(Item.Role.TASK, ids)
        study.columns = list(dict.fromkeys([*study.columns, *(items[0].extra or ())]))
        study.save(update_fields=["columns"])

    def give_role(self, role: Item.Role, ids: list[int]) -> None:
        set_role(self.study, Item.objects.filter(pk__in=ids), role)
