from moodcrowd.jobs.kinds import JobKind

IMPORT = JobKind("import-norms", "Import word norms", "recommend.lyrics.running.import_norms")
JOBS = [IMPORT]
