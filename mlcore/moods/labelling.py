"""A label for each track that can have one: by the strict rule first, and else by estimate."""

import numpy as np
import pandas as pd

from mlcore.moods.folksonomy import DEFAULT_FOLKSONOMY, MOODS, Folksonomy
from mlcore.moods.learners.abstention import CONFIDENCE, decide
from mlcore.moods.rules import Rule
from mlcore.moods.tags.tracks import TaggedTracks


def label_tracks(
    tracks: TaggedTracks,
    rule: Rule,
    folksonomy: Folksonomy = DEFAULT_FOLKSONOMY,
    *,
    estimate: bool = False,
    features: pd.DataFrame | None = None,
    confidence: float = CONFIDENCE,
    seed: int = 0,
) -> pd.DataFrame:
    """The labelled rows of `tracks.names`, with `mood`, `source` and an estimate's `confidence`."""
    moods = [label or "" for label in tracks.labels(rule, folksonomy)]
    labels = tracks.names.assign(mood=moods, source="rule", confidence=np.nan)
    if estimate:
        from mlcore.moods.learners.estimate import MoodEstimator

        model = MoodEstimator.fit(tracks, folksonomy, features=features, seed=seed)
        pooled = np.array([[rule.label_of[mood] == one for one in rule.labels] for mood in MOODS])
        guesses = decide(model.shares(tracks, features) @ pooled, rule.labels, confidence)
        guesses = guesses.assign(source="estimate")[labels["mood"] == ""]
        labels.update(guesses[["mood", "source", "confidence"]])
    return labels[labels["mood"] != ""]
