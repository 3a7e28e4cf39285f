"""The job that reports on each question's agreement."""

from dataclasses import replace
from typing import Any

from annotate.agreement.jobs import AGREEMENT
from annotate.consensus.ballots import BallotBox, Ballots
from annotate.consensus.freshness import CONSENSUS, computing, stored_revision
from annotate.planning.sample import unbiased
from annotate.studies.models import Study
from moodcrowd.jobs.models import Job


def refresh_agreement(job: Job) -> None:
    study = Study.objects.get(pk=job.study_id or 0)
    revision = stored_revision(study, CONSENSUS.name)
    if stored_revision(study, AGREEMENT.name) >= revision:
        return
    with computing(study, AGREEMENT.name, revision) as result:
        box = BallotBox(study)
        names = dict(study.members.values_list("pk", "pseudonym"))
        fair = unbiased(box) if study.adaptive else None
        asked = [question for question in study.questionnaire if question.has_consensus]
        result["basis"] = "overlap sample" if study.adaptive else "all votes"
        result["questions"] = {q.name: report(box.ballots(q, fair), names) for q in asked}


def report(ballots: Ballots, names: dict[int, str]) -> dict[str, Any]:
    votes = ballots.votes.assign(annotator=ballots.votes["annotator"].map(names))
    return ballots.question.agreement(replace(ballots, votes=votes))
