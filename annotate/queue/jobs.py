from annotate.queue.slots import expire_leases
from moodcrowd.jobs.kinds import Chore

CHORES = [Chore(expire_leases, every=2)]
