from moodcrowd.jobs.kinds import JobKind

TRAIN = JobKind("vectors-train", "Train word vectors", "annotate.vectors.making.train", "slow")
IMPORT = JobKind("vectors-import", "Import word vectors", "annotate.vectors.making.read", "slow")
TEACH = JobKind("vectors-teach", "Teach vectors emotion", "annotate.vectors.teaching.teach", "slow")
EVALUATE = JobKind(
    "vectors-evaluate", "Evaluate word vectors", "annotate.vectors.evaluating.evaluate", "slow"
)
EXAMPLE = JobKind(
    "vectors-example", "Make the example's vectors", "annotate.vectors.example.make", "slow"
)
JOBS = [TRAIN, IMPORT, TEACH, EVALUATE, EXAMPLE]
