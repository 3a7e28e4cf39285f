from moodcrowd.jobs.kinds import Chore
from moodcrowd.web.rates import forget_past_minutes

CHORES = [Chore(forget_past_minutes, every=600)]
