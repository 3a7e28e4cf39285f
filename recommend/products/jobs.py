from moodcrowd.jobs.kinds import JobKind
from recommend.products.subject import PRODUCTS

IMPORT = JobKind(
    "import-reviews", "Import reviews", "recommend.products.importing.run_import", "slow"
)
READ = JobKind(
    "read-reviews",
    "Find the aspects in reviews",
    "recommend.products.reading.read_reviews",
    "slow",
    routine=True,
)
JOBS = [IMPORT, READ]
SUBJECTS = [PRODUCTS]
