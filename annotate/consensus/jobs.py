from annotate.consensus.freshness import CONSENSUS, TEXT_VOTE, refresh_stale_studies
from moodcrowd.jobs.kinds import Chore

JOBS = [CONSENSUS, TEXT_VOTE]
CHORES = [Chore(refresh_stale_studies, every=1)]
