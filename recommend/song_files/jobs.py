from moodcrowd.jobs.kinds import JobKind

IMPORT = JobKind(
    "import-songs", "Import songs", "recommend.song_files.running.run_import", queue="slow"
)
JOBS = [IMPORT]
