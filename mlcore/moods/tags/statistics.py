"""What a catalog's tags look like, and how well a folksonomy's clusters hold together."""

from collections import Counter
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from mlcore.moods.folksonomy import DEFAULT_FOLKSONOMY, MOODS, Folksonomy
from mlcore.moods.rules import RULES
from mlcore.moods.tags.tracks import TaggedTracks


class Vectors(Protocol):
    def __contains__(self, word: str, /) -> bool: ...
    def __getitem__(self, word: str, /) -> NDArray[np.float32]: ...


def tag_statistics(
    tracks: TaggedTracks, folksonomy: Folksonomy = DEFAULT_FOLKSONOMY, *, top: int = 20
) -> dict[str, Any]:
    """Plain data, fit to store as JSON. `top_tags` and `top_mood_tags` are what a cloud draws."""
    sizes, counts = np.diff(tracks.starts), tracks.mood_counts(folksonomy)
    uses = np.bincount(tracks.codes, minlength=len(tracks.tags))
    marks = tracks.tag_moods(folksonomy)
    commonest = np.argsort(-uses, kind="stable")
    passed = {name: Counter(tracks.labels(rule, folksonomy)) for name, rule in RULES.items()}

    def listed(codes: Any) -> list[dict[str, Any]]:
        return [
            {
                "tag": tracks.tags[code],
                "tracks": int(uses[code]),
                "mood": " ".join(np.compress(marks[code], MOODS)),
            }
            for code in codes[:top]
        ]

    return {
        "tracks": len(tracks),
        "tagged_tracks": int(np.count_nonzero(sizes)),
        "tracks_with_mood_tags": int(counts.any(axis=1).sum()),
        "taggings": len(tracks.codes),
        "distinct_tags": len(tracks.tags),
        "median_tags_a_track": float(np.median(sizes[sizes > 0])) if sizes.any() else 0.0,
        "moods": {
            mood: {
                "distinct_tags": int(marks[:, column].sum()),
                "taggings": int(counts[:, column].sum()),
                "tracks": int(np.count_nonzero(counts[:, column])),
            }
            for column, mood in enumerate(MOODS)
        },
        "labelled": [
            {"rule": name, "mood": label, "tracks": passed[name][label]}
            for name, rule in RULES.items()
            for label in rule.labels
        ],
        "top_tags": listed(commonest),
        "top_mood_tags": listed(commonest[marks[commonest].any(axis=1)]),
    }


def cluster_similarity(
    folksonomy: Folksonomy, vectors: Vectors
) -> dict[str, dict[str, float | None]]:
    """The mean cosine between two moods' words, or between one mood's different words.

    A good folksonomy is high on the diagonal and low off it. Words with no vector are left out.
    """
    units = {
        mood: [
            vectors[word] / (np.linalg.norm(vectors[word]) or 1)
            for word in words
            if word in vectors
        ]
        for mood, words in folksonomy.words.items()
    }

    def mean_cosine(first: str, second: str) -> float | None:
        cosines = [
            one @ other for one in units[first] for other in units[second] if one is not other
        ]
        return float(np.mean(cosines)) if cosines else None

    return {first: {second: mean_cosine(first, second) for second in MOODS} for first in MOODS}
