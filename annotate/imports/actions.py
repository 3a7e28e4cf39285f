"""Asking for an import."""

from dataclasses import asdict, dataclass, field

from annotate.imports.models import StagedUpload
from annotate.items.models import Item
from mlcore.errors import InputError
from moodcrowd.jobs.actions import request_job
from moodcrowd.jobs.kinds import JobKind
from moodcrowd.jobs.models import Job

IMPORT = JobKind("import", "Import a file", "annotate.imports.running.run_import")


@dataclass(frozen=True)
class Options:
    columns: dict[str, str] = field(default_factory=dict)
    """The file's column for a role, such as `text`, or for a question."""
    gold: bool = False
    practice: bool = False
    add_labels: bool = False
    tweet_filters: bool = False
    remove_near_duplicates: bool = False

    def __post_init__(self) -> None:
        if self.gold and self.practice:
            raise InputError("An item is gold or practice, not both.", field="practice")

    @property
    def role_with_truth(self) -> Item.Role | None:
        """What the items that have a right answer become."""
        if self.gold:
            return Item.Role.GOLD
        return Item.Role.PRACTICE if self.practice else None


def request_import(staged: StagedUpload, options: Options) -> Job:
    arguments = {"upload": staged.pk, "file": staged.title, "options": asdict(options)}
    return request_job(IMPORT, arguments, study_id=staged.study_id, user=staged.user)
