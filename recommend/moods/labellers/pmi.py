"""Turney's orientation of lyrics, learnt from the catalog's own lyrics. It needs no norms."""

from mlcore.affect.pmi import text_orientation, word_orientations
from mlcore.affect.zones import UNKNOWN, polarity_at
from mlcore.errors import InputError
from recommend.moods.evidence import Evidence, Outcome
from recommend.moods.labels import NewLabel

SHOWN_WORDS = 15


def label(evidence: Evidence) -> Outcome:
    if not evidence.lyrics:
        raise InputError("No track has lyrics yet.")
    seeds = evidence.settings.positive_seeds.split(), evidence.settings.negative_seeds.split()
    orientations = word_orientations(evidence.lyrics.values(), *seeds)
    labels = []
    for track_id, text in evidence.lyrics.items():
        if (score := text_orientation(text, orientations)) is not None:
            polarity = polarity_at(score, 0).replace(UNKNOWN, "")
            labels.append(NewLabel(track_id, polarity, detail={"orientation": round(score, 2)}))
    ranked = sorted(orientations, key=orientations.__getitem__)
    figures = {
        "positive": [word for word in ranked[::-1][:SHOWN_WORDS] if orientations[word] > 0],
        "negative": [word for word in ranked[:SHOWN_WORDS] if orientations[word] < 0],
    }
    return Outcome(labels, figures)
