from annotate.imports.actions import IMPORT, STUDY_IMPORT
from annotate.imports.staging import discard_old_uploads
from moodcrowd.jobs.kinds import Chore

JOBS = [IMPORT, STUDY_IMPORT]
CHORES = [Chore(discard_old_uploads, every=600)]
