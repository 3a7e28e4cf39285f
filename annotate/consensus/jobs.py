from annotate.consensus.freshness import CONSENSUS, refresh_stale_studies
from moodcrowd.jobs.kinds import Chore

JOBS = [CONSENSUS]
CHORES = [Chore(refresh_stale_studies, every=1)]
