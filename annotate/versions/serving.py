"""Using a version: loaded in this process, shown on a page, or downloaded."""

import shutil
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, TypeVar, cast

from django.db.models import F
from django.http import FileResponse, Http404
from rest_framework import serializers

from annotate.versions.models import Lineage, ModelVersion
from moodcrowd.jobs.kinds import JobKind
from moodcrowd.jobs.models import Job
from moodcrowd.storage import local_path

Loaded = TypeVar("Loaded")
VERSIONS_SHOWN = 15


@lru_cache(maxsize=4)
def opened(folder: str, load: Callable[[Path], Any]) -> Any:
    return load(local_path(folder))


def loaded(version: ModelVersion, load: Callable[[Path], Loaded]) -> Loaded:
    """`load` of the version's folder, kept for the next request."""
    return cast(Loaded, opened(version.folder, load))


def download_version(version: ModelVersion, name: str) -> FileResponse:
    if not version.folder:
        raise Http404
    with TemporaryDirectory() as scratch:
        archive = Path(shutil.make_archive(f"{scratch}/model", "zip", local_path(version.folder)))
        filename = f"{name}-v{version.number}.zip"
        return FileResponse(archive.open("rb"), as_attachment=True, filename=filename)


def history(lineage: Lineage, kind: JobKind) -> dict[str, Any]:
    """What `versions/history.html` shows, with the training that is under way or last failed."""
    versions = (
        lineage.versions.order_by("-number").defer("report").annotate(held=F("report__items"))
    )
    curve = dict(versions.exclude(score=None).reverse().values_list("examples", "score"))
    jobs = Job.objects.filter(kind=kind.name, study_id=lineage.study_id).order_by("-pk")
    jobs = jobs.filter(arguments__lineage=lineage.pk)
    return {
        "lineage": lineage,
        "versions": versions[:VERSIONS_SHOWN],
        "curve": {"score": sorted(curve.items())} if len(curve) > 1 else None,
        "job": jobs.filter(state=Job.State.RUNNING).first() or jobs.first(),
    }


class VersionSerializer(serializers.ModelSerializer[ModelVersion]):
    serving = serializers.SerializerMethodField()

    class Meta:
        model = ModelVersion
        fields = ["number", "serving", "method", "snapshot", "examples", "metric", "score"]
        fields += ["rival_score", "report", "created_at"]

    def get_serving(self, version: ModelVersion) -> bool:
        return version.lineage.serving_id == version.pk
