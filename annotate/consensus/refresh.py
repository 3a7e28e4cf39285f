"""The job that turns a study's answers into a verdict an item."""

from collections import Counter
from typing import Any

import orjson
from django.db import transaction

from annotate.consensus.ballots import BallotBox, Ballots, Verdicts
from annotate.consensus.freshness import CONSENSUS, computing, stored_revision
from annotate.consensus.models import Consensus, as_label
from annotate.consensus.text_vote import request_text_vote, with_text_vote
from annotate.planning.planner import plan_study
from annotate.studies.models import Study
from annotate.studies.revisions import current_revision
from mlcore.aggregation import Fit
from mlcore.batches import batches
from moodcrowd.database import insert_rows, json_text, stream_rows, update_rows
from moodcrowd.features import collect
from moodcrowd.jobs.models import Job

COLUMNS = ("label", "confidence", "tie", "votes", "dispute", "value", "detail")
Row = tuple[Any, ...]
# Every answer moves nearly every confidence a little, and a large study cannot rewrite them all.
LARGE_STUDY, NEGLIGIBLE = 10_000, 0.005


def refresh_consensus(job: Job) -> None:
    study = Study.objects.get(pk=job.study_id or 0)
    revision = current_revision(study)
    if stored_revision(study, CONSENSUS.name) >= revision:
        return
    with (
        computing(study, CONSENSUS.name, revision) as summary,
        computing(study, "skills", revision) as skills,
    ):
        box = BallotBox(study)
        summary.update(answers=len(box.answers), questions={})
        asked = [question for question in study.questionnaire if question.has_consensus]
        study.verdicts.exclude(question__in=[question.name for question in asked]).delete()
        outlooks = []
        for question in asked:
            ballots = with_text_vote(box.ballots(question))
            verdicts = question.consensus(ballots)
            rows = verdict_rows(ballots, verdicts)
            store_verdicts(study, question.name, rows)
            summary["questions"][question.name] = summarise(ballots, verdicts)
            if verdicts.annotators is not None:
                skills[question.name] = verdicts.annotators.set_index("annotator").to_dict("index")
            outlooks.append(verdicts.outlook(ballots.known))
        if study.adaptive:
            # Before the result is stored: until then the queue says "wait", not "done".
            plan_study(box, outlooks)
    request_text_vote(box)
    for follow in collect("jobs", "AFTER_CONSENSUS"):
        follow(study)


def verdict_rows(ballots: Ballots, verdicts: Verdicts) -> dict[int, Row]:
    items = verdicts.items.round({"confidence": 3, "dispute": 3})
    columns = ("item", "value", "confidence", "tie", "votes", "dispute", "detail")
    rows = {
        item: (as_label(value), *numbers, value, detail)
        for item, value, *numbers, detail in zip(*(items[c].tolist() for c in columns), strict=True)
    }
    for item, value in ballots.known.items():
        *_, votes, dispute, _, detail = rows.get(item, (0, 0.0, None, None))
        rows[item] = (as_label(value), 1.0, False, votes, dispute, value, detail)
    return rows


def store_verdicts(study: Study, question: str, rows: dict[int, Row]) -> None:
    """Write only what changed, in brief transactions, so that annotators never wait long."""
    new, changed, gone = dict(rows), [], []
    large = len(rows) > LARGE_STUDY
    is_same, compared = (nearly_same, COLUMNS[:-2]) if large else (exactly_same, COLUMNS)
    stored = study.verdicts.filter(question=question).values_list("pk", "item_id", *compared)
    for found in stream_rows(stored):
        if (row := new.pop(found[1], None)) is None:
            gone.append(found[0])
        elif not is_same(row, found[2:]):
            changed.append((*serialised(row), found[0]))
    added = [(study.pk, item, question, *serialised(row)) for item, row in new.items()]
    for batch in batches(added):
        with transaction.atomic():
            insert_rows(Consensus, ("study_id", "item_id", "question", *COLUMNS), batch)
    for batch in batches(changed):
        with transaction.atomic():
            update_rows(Consensus, COLUMNS, batch)
    for ids in batches(gone):
        Consensus.objects.filter(pk__in=ids).delete()


def exactly_same(row: Row, stored: Row) -> bool:
    return row == (*stored[:-2], *map(parsed, stored[-2:]))


def nearly_same(row: Row, stored: Row) -> bool:
    """The same label from the same votes, with a confidence that has hardly moved."""
    same_label = row[0] == stored[0] and row[2:5] == stored[2:5]
    return bool(same_label and abs(row[1] - stored[1]) <= (NEGLIGIBLE if row[1] < 1 else 0))


def serialised(row: Row) -> Row:
    return (*row[:-2], *(None if part is None else json_text(part) for part in row[-2:]))


def parsed(text: str | None) -> Any:
    return None if text is None else orjson.loads(text)


def summarise(ballots: Ballots, verdicts: Verdicts) -> dict[str, Any]:
    items = verdicts.items
    values = items["value"].dropna().tolist()
    picked = Counter(label for value in values for label in ballots.question.picks(value))
    return {
        "voted": len(items),
        "split": split_but_labelled(verdicts),
        "ties": int(items["tie"].sum()),
        "confidence": items["confidence"].mean(),
        "labels": picked.most_common(),
    }


def split_but_labelled(verdicts: Verdicts) -> int:
    """The items whose votes are level, and which the annotators' records or the text decided."""
    if not isinstance(verdicts.fit, Fit):
        return 0
    counts = verdicts.fit.evidence.counts
    is_level = (counts == counts.max(axis=1, keepdims=True, initial=1)).sum(axis=1) > 1
    return int((is_level & ~verdicts.items["tie"]).sum())
