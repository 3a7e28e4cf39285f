from annotate.consensus.freshness import request_refresh
from annotate.studies.models import Study
from moodcrowd.jobs.kinds import JobKind

AGREEMENT = JobKind(
    "agreement", "Measure agreement", "annotate.agreement.refresh.refresh_agreement", routine=True
)


def follow_consensus(study: Study) -> None:
    request_refresh(study.pk, AGREEMENT, patience=5)


JOBS = [AGREEMENT]
AFTER_CONSENSUS = [follow_consensus]
