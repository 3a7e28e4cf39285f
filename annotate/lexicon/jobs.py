from annotate.consensus.freshness import request_refresh
from annotate.lexicon.entries import LEXICON, lexicon_questions
from annotate.studies.models import Study


def follow_consensus(study: Study) -> None:
    if lexicon_questions(study):
        request_refresh(study.pk, LEXICON, patience=10)


JOBS = [LEXICON]
AFTER_CONSENSUS = [follow_consensus]
