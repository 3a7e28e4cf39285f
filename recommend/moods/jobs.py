from moodcrowd.jobs.kinds import Chore
from recommend.moods.freshness import COMBINE, LEARN, refresh_stale_moods

JOBS = [LEARN, COMBINE]
CHORES = [Chore(refresh_stale_moods, every=1)]
