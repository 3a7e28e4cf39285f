from moodcrowd.jobs.kinds import Chore
from recommend.lastfm.actions import IMPORT, forget_old_replies, start_due_imports

JOBS = [IMPORT]
CHORES = [Chore(start_due_imports, every=30), Chore(forget_old_replies, every=3600)]
