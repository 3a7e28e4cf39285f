"""A simulated world: four genres, whose listeners keep half of the songs for the night."""

import numpy as np
import pandas as pd
import pytest

from mlcore.recommenders.building import build_feedback

GENRES = {"jazz": "solos", "metal": "riffs", "folk": "lyrics", "disco": "beat"}


@pytest.fixture(scope="session")
def tables():
    generator, rows = np.random.default_rng(0), []
    for user in range(48):
        genre = list(GENRES)[user % 4]
        for song in generator.choice(16, 8, replace=False):
            context = "night" if (song < 8) == (generator.random() < 0.95) else "day"
            rating = 5 if song % 2 else 3
            rows.append((f"u{user}", f"{genre}{song}", rating, f"Such {GENRES[genre]}", context))
    interactions = pd.DataFrame(rows, columns=["user", "item", "rating", "text", "context"])
    songs = [(f"{genre}{song}", genre) for genre in GENRES for song in [*range(16), "-unplayed"]]
    opinions = {"row": range(len(rows)), "aspect": interactions["text"].str[5:]}
    return {
        "interactions": interactions,
        "features": pd.DataFrame(songs, columns=["item", "feature"]),
        "opinions": pd.DataFrame(opinions).assign(polarity="positive"),
    }


@pytest.fixture(scope="session")
def feedback(tables):
    return build_feedback(**tables)
