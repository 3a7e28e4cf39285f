"""The job that trains the next version of a study's classifier."""

from pathlib import Path
from typing import Any

import pandas as pd

from annotate.consensus.freshness import require_consensus
from annotate.learning.actions import question_of, request_guesses
from annotate.learning.lessons import Lessons
from annotate.learning.scoring import METRICS, examine
from annotate.versions.actions import add_version, training
from annotate.versions.models import Lineage, ModelVersion
from annotate.versions.serving import loaded
from mlcore import classify
from moodcrowd.jobs.models import Job

LIGHT_PARTS = {"ngrams", "encoder", "sentiment_units"}
"""Those that predict without torch or fastText, and so may run in a web process."""


def train(job: Job) -> dict[str, Any]:
    lineage = Lineage.objects.get(pk=job.arguments["lineage"])
    assert lineage.study is not None
    require_consensus(lineage.study, job)
    lessons, version = Lessons.of(lineage.study, question_of(lineage)), None
    with training(lineage, len(lessons.items)):
        version = None if job.user_id else earlier_try(lineage, lessons)
        version = version or new_version(job, lineage, lessons)
    if lineage.serving_id:
        request_guesses(lineage)
    if version is None:
        return {"version": None, "notice": lineage.notice}
    serving = lineage.serving_id == version.pk
    return {"version": version.number, "score": version.score, "serving": serving}


def method_of(lineage: Lineage) -> str:
    model, effort = lineage.settings["model"], lineage.settings["effort"]
    return str(model if effort == "fast" else f"{model}, {effort}")


def earlier_try(lineage: Lineage, lessons: Lessons) -> ModelVersion | None:
    """The same method on the same data gives the same model."""
    latest = lineage.versions.order_by("number").last()
    same = latest and (latest.method, latest.snapshot) == (method_of(lineage), lessons.digest)
    return latest if same else None


def new_version(job: Job, lineage: Lineage, lessons: Lessons) -> ModelVersion:
    taught = lessons.items.index[~lessons.is_held_out]
    task = str(lessons.question.learning_task)
    texts = pd.concat([lessons.items.loc[taught, "text"], lessons.unlabelled])
    model = classify.train(
        texts,
        lessons.targets.reindex(texts.index),
        task=task,
        model=lineage.settings["model"],
        effort=lineage.settings["effort"],
        highlights=lessons.highlights(texts.index),
        progress=lambda done: job.report(0.9 * done, f"Learning from {len(taught):,} items"),
    )
    job.report(0.9, "Scoring it on the held-out items")
    report = examine(model, lessons)
    rival = lineage.serving and examine(loaded(lineage.serving, classify.load), lessons)
    parts = {type(part).__module__.rpartition(".")[2] for part in model.parts}

    def save(folder: Path) -> None:
        model.save(folder)
        (folder / "snapshot.jsonl").write_bytes(lessons.snapshot)

    return add_version(
        lineage,
        save,
        method=method_of(lineage),
        snapshot=lessons.digest,
        examples=len(taught),
        metric=METRICS[task],
        score=report.pop("score"),
        rival_score=rival["score"] if rival else None,
        report=report | {"notes": model.notes, "light": parts <= LIGHT_PARTS},
    )
