"""The estimate's accuracy against its coverage, on artists that it has not learnt from."""

import zlib

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlcore.moods.agreement import Agreement, agreement
from mlcore.moods.folksonomy import DEFAULT_FOLKSONOMY, MOODS, Folksonomy
from mlcore.moods.learners.abstention import decide
from mlcore.moods.learners.estimate import MoodEstimator
from mlcore.moods.song_key import artist_key
from mlcore.moods.tags.tracks import TaggedTracks

FOLDS = 5
CONFIDENCES = (0.0, 0.4, 0.5, 0.6, 0.7, 0.8)


def artist_folds(tracks: TaggedTracks, seed: int = 0) -> NDArray[np.intp]:
    """Each track's fold. One artist's tracks share their tags, and so must share a fold."""
    artists = tracks.names["artist"]
    codes, names = artists.where(artists != "", tracks.names["track_id"]).factorize()
    hashes = [zlib.crc32(f"{seed}|{artist_key(name)}".encode()) for name in names]
    return np.asarray(np.array(hashes, dtype=np.intp)[codes] % FOLDS)


def held_out_shares(
    tracks: TaggedTracks,
    folksonomy: Folksonomy = DEFAULT_FOLKSONOMY,
    *,
    features: pd.DataFrame | None = None,
    own_tags: bool = False,
    rows: NDArray[np.bool_] | bool = True,
    seed: int = 0,
) -> NDArray[np.float64]:
    folds, shares = artist_folds(tracks, seed), np.zeros((len(tracks), len(MOODS)))
    for fold in np.unique(folds):
        others = np.flatnonzero((folds != fold) & rows)
        model = MoodEstimator.fit(tracks, folksonomy, features=features, rows=others, seed=seed)
        shares[folds == fold] = model.shares(tracks, features, own_tags=own_tags)[folds == fold]
    return shares


def accuracy_by_confidence(
    tracks: TaggedTracks,
    folksonomy: Folksonomy = DEFAULT_FOLKSONOMY,
    *,
    features: pd.DataFrame | None = None,
    rows: NDArray[np.bool_] | bool = True,
    seed: int = 0,
) -> dict[float, Agreement]:
    """Hide each track's mood tags, and try to name the mood that has the most of them.

    `rows` flags the tracks to learn from and to test on.
    """
    counts = tracks.mood_counts(folksonomy)
    clear = ((counts == counts.max(axis=1, keepdims=True)).sum(axis=1) == 1) & rows
    truth = np.array(MOODS)[counts[clear].argmax(axis=1)].tolist()
    shares = held_out_shares(tracks, folksonomy, features=features, rows=rows, seed=seed)
    return scores_by_confidence(shares[clear], truth)


def scores_by_confidence(shares: NDArray[np.float64], truth: list[str]) -> dict[float, Agreement]:
    return {at: agreement(decide(shares, MOODS, at)["mood"].tolist(), truth) for at in CONFIDENCES}
