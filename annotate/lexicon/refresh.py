"""The job that builds each rule's lexicon from the answers and the latest labels."""

import pandas as pd

from annotate.consensus.ballots import BallotBox
from annotate.consensus.freshness import CONSENSUS, computing, stored_revision
from annotate.lexicon.entries import LEXICON, RULES, Entry, lexicon_questions, result_name
from annotate.questions.kinds.choice import Choice
from annotate.studies.models import Study
from mlcore.lexicon import file_under_labels, keep
from moodcrowd.database import stream_rows
from moodcrowd.jobs.models import Job

EXAMPLES = 20


def refresh_lexicons(job: Job) -> None:
    study = Study.objects.get(pk=job.study_id or 0)
    revision = stored_revision(study, CONSENSUS.name)
    if stored_revision(study, LEXICON.name) >= revision:
        return
    with computing(study, LEXICON.name, revision):
        box = BallotBox(study)
        for question in lexicon_questions(study):
            picks = question.picked_terms(box.ballots(question))
            labels = item_labels(box, otherwise=question.name)
            for rule in RULES:
                with computing(study, result_name(question, rule), revision) as lexicon:
                    lexicon["entries"] = list(map(tuple, entries(keep(picks, rule), labels)))


def item_labels(box: BallotBox, *, otherwise: str) -> dict[int, str]:
    """What terms are filed under: the consensus of the first choice question, if there is one."""
    for choice in box.study.questionnaire.of_kind(Choice):
        verdicts = box.study.verdicts.filter(question=choice.name)
        return dict(stream_rows(verdicts.values_list("item_id", "label")))
    return dict.fromkeys(box.answers["item"].tolist(), otherwise)


def entries(kept: pd.DataFrame, labels: dict[int, str]) -> list[Entry]:
    examples: dict[tuple[str, str | None], list[int]] = {}
    for item, term in zip(kept["item"].tolist(), kept["term"].tolist(), strict=True):
        examples.setdefault((term, labels.get(item)), []).append(item)
    return [
        Entry(term, label, items, examples[term, label][:EXAMPLES])
        for term, label, items in file_under_labels(kept, labels).itertuples(index=False)
    ]
