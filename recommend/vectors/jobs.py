from moodcrowd.jobs.kinds import JobKind

EXTEND = JobKind("norms-extend", "Predict word norms", "recommend.vectors.extending.extend", "slow")
JOBS = [EXTEND]
