from annotate.snapshots.actions import SNAPSHOT

JOBS = [SNAPSHOT]
