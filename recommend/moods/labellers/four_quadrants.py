"""The strict rule for four moods, with the statistics of the tags that it reads."""

from mlcore.errors import InputError
from mlcore.moods.tags.statistics import cluster_similarity, tag_statistics
from mlcore.moods.tags.vectors import mood_word_vectors
from recommend.moods.evidence import Evidence, Outcome

CLOUD_TAGS = 100


def label(evidence: Evidence) -> Outcome:
    tracks, folksonomy = evidence.tagged, evidence.folksonomy
    if not len(tracks.codes):
        raise InputError("No track has tags yet.")
    figures = tag_statistics(tracks, folksonomy, top=CLOUD_TAGS)
    vectors = mood_word_vectors(tracks, folksonomy)
    figures["similarity"] = cluster_similarity(folksonomy, vectors) if vectors else None
    return Outcome(evidence.passing("4q"), figures)
