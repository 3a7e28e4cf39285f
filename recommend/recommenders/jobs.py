from moodcrowd.jobs.kinds import Chore
from recommend.recommenders.actions import COMPARE, TRAIN, follow_changes

JOBS = [TRAIN, COMPARE]
CHORES = [Chore(follow_changes, every=5)]
