from recommend.catalog.models import Play, Track
from recommend.catalog.revisions import catalog_version
from recommend.listeners.models import Interaction, Reaction
from recommend.recommenders.subjects import Subject


def census() -> dict[str, int]:
    simulated = Interaction.objects.filter(simulated=True).count()
    return {
        "Tracks": Track.objects.count(),
        "Rows of listening histories": Play.objects.count(),
        "Imported interactions": Interaction.objects.count() - simulated,
        "Likes and skips on this site": Reaction.objects.count(),
        "Plays by simulated listeners": simulated,
    }


TRACKS = Subject(
    "tracks",
    frame="catalog/frame.html",
    import_page="interactions",
    gather="recommend.listeners.gathering.gather",
    census=census,
    catalog_revision=catalog_version,
)
