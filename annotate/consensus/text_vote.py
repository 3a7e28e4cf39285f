"""The text as one more voter. A slow job trains it, and each consensus reads its last word."""

from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
import orjson
import pandas as pd

from annotate.consensus.ballots import BallotBox, Ballots
from annotate.consensus.freshness import TEXT_VOTE, computing, request_refresh, stored_result
from annotate.consensus.models import Result
from annotate.questions.kinds.choice import Choice
from annotate.studies.models import Study
from annotate.studies.revisions import changing, current_revision
from mlcore.aggregation import Fit
from moodcrowd.database import stream_rows
from moodcrowd.jobs.actions import await_lull
from moodcrowd.jobs.models import Job

FEWEST_ITEMS, FEWEST_AHEAD = 30, 10_000
GROWTH = 1.2
"""It learns again whenever the answers have grown by this factor."""


def voting_questions(study: Study) -> list[Choice]:
    return study.questionnaire.of_kind(Choice) if study.method == "auto" else []


def result_name(question: Choice) -> str:
    return f"{TEXT_VOTE.name} {question.name}"


def material(box: BallotBox) -> dict[str, Any]:
    study = box.study
    labels = {question.name: question.labels for question in voting_questions(study)}
    return {"answers": len(box.answers), "items": study.task_count, "labels": labels}


def is_due(box: BallotBox) -> bool:
    learned_from, now = stored_result(box.study, TEXT_VOTE.name).data, material(box)
    if not learned_from:
        return bool(now["labels"]) and box.answers["item"].nunique() >= FEWEST_ITEMS
    # Fewer answers mean an exclusion, and what it learned from those must go too.
    similar = learned_from["answers"] <= now["answers"] <= GROWTH * learned_from["answers"]
    return not similar or any(learned_from[key] != now[key] for key in ("items", "labels"))


def request_text_vote(box: BallotBox) -> None:
    if is_due(box):
        job = request_refresh(box.study.pk, TEXT_VOTE, patience=10)
        if not box.study.adaptive:  # There it decides which votes are bought.
            await_lull(job)


def refresh_text_vote(job: Job) -> None:
    from mlcore.aggregation.text_vote import text_prior  # Loads scikit-learn.

    study = Study.objects.get(pk=job.study_id or 0)
    revision, box = current_revision(study), BallotBox(study)
    if not is_due(box):
        return
    with computing(study, TEXT_VOTE.name, revision) as learned_from:
        learned_from.update(material(box))
        texts = texts_to_judge(study, ahead=max(FEWEST_AHEAD, len(box.answers)))
        for question in voting_questions(study):
            fit = question.consensus(box.ballots(question)).fit
            assert isinstance(fit, Fit)
            prior = text_prior(fit, texts, unvoted=True)
            with computing(study, result_name(question), revision) as vote:
                if prior is not None:
                    vote["labels"] = question.labels
                    vote["items"] = prior.index.astype(int).tolist()
                    table = prior.reindex(columns=question.labels, fill_value=0)
                    vote["probabilities"] = table.to_numpy().round(4).ravel().tolist()
        with changing(study):
            pass  # The consensus is now out of date.


def texts_to_judge(study: Study, *, ahead: int) -> pd.Series:
    """By item: those with votes, and those whose turn may come before it learns again."""
    items = study.items.values_list("pk", "text")
    coming = items.filter(answered=0).order_by("-priority", "position")[:ahead]
    return pd.Series(dict([*stream_rows(items.filter(answered__gt=0)), *coming]), dtype=object)


def with_text_vote(ballots: Ballots) -> Ballots:
    study, question = ballots.box.study, ballots.question
    if not isinstance(question, Choice) or question not in voting_questions(study):
        return ballots
    stored = study.results.filter(name=result_name(question)).values_list("pk", "computed_at")
    prior = next((read_prior(*version) for version in stored), None)
    if prior is None or prior.columns.tolist() != question.labels:
        return ballots
    items = pd.Index(ballots.votes["item"].unique()).union(list(ballots.known))
    return replace(ballots, prior=prior.reindex(items, fill_value=0))


@lru_cache(maxsize=4)
def read_prior(result_id: int, computed_at: datetime) -> pd.DataFrame | None:
    ((data,),) = stream_rows(Result.objects.filter(pk=result_id).values_list("data"))
    if not (vote := orjson.loads(data)):
        return None
    table = np.reshape(vote["probabilities"], (len(vote["items"]), -1))
    return pd.DataFrame(table, vote["items"], vote["labels"])
