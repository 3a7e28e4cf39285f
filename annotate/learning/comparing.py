"""The job that compares feature sets and learners on a study's labels."""

from annotate.consensus.freshness import CONSENSUS, computing, stored_revision
from annotate.learning.actions import comparison_name, question_of
from annotate.learning.lessons import Lessons
from annotate.versions.models import Lineage
from mlcore.classify.comparison import running
from mlcore.errors import InputError
from moodcrowd.jobs.models import Job


def compare(job: Job) -> dict[str, str]:
    lineage = Lineage.objects.get(pk=job.arguments["lineage"])
    study = lineage.study
    assert study is not None
    with computing(
        study, comparison_name(lineage), stored_revision(study, CONSENSUS.name)
    ) as result:
        lessons = Lessons.of(study, question_of(lineage))
        texts, labels = lessons.items["text"], lessons.items["value"]
        try:
            result |= running.compare(texts, labels, lessons.keywords, progress=job.report)
        except InputError as error:
            result["notice"] = str(error)
    return {name: result[name] for name in ("best", "notice") if name in result}
