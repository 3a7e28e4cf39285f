from moodcrowd.jobs.kinds import JobKind
from recommend.listeners.subject import TRACKS

IMPORT = JobKind(
    "import-interactions", "Import interactions", "recommend.listeners.importing.run_import", "slow"
)
EXAMPLE = JobKind(
    "example-listeners", "Simulate listeners", "recommend.listeners.example.simulate", "slow"
)
JOBS = [IMPORT, EXAMPLE]
SUBJECTS = [TRACKS]
