from django.db.models import QuerySet

from moodcrowd.jobs.kinds import JobKind
from recommend.catalog.models import Play, Track
from recommend.catalog.revisions import catalog_version
from recommend.listeners.models import Interaction, Reaction
from recommend.recommenders.subjects import Subject


def interactions() -> QuerySet[Interaction]:
    """Simulated listeners would put the example's clips ahead of real tracks."""
    if Track.objects.filter(synthesised=False).exists():
        return Interaction.objects.filter(simulated=False)
    return Interaction.objects.all()


def census() -> dict[str, int]:
    simulated = interactions().filter(simulated=True).count()
    return {
        "Tracks": Track.objects.count(),
        "Rows of listening histories": Play.objects.count(),
        "Imported interactions": interactions().count() - simulated,
        "Likes and skips on this site": Reaction.objects.count(),
        "Plays by simulated listeners": simulated,
    }


TRACKS = Subject(
    "tracks",
    frame="catalog/frame.html",
    importer=JobKind(
        "import-interactions",
        "Import interactions",
        "recommend.listeners.importing.run_import",
        "slow",
    ),
    import_template="listeners/interactions.html",
    gather="recommend.listeners.gathering.gather",
    census=census,
    catalog_revision=catalog_version,
)
