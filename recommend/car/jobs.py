from moodcrowd.jobs.kinds import Chore
from recommend.car.sensing import forget_quiet_drives

CHORES = [Chore(forget_quiet_drives, every=15)]
