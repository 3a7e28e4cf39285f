import random

import numpy as np
import pytest

from mlcore.vectors.word_vectors import WordVectors


@pytest.fixture(scope="session")
def topics():
    """Four topics of twelve made-up words, whose spelling says nothing of their topic."""
    draw = random.Random(0)
    return [["".join(draw.choices("bcdfghklmnprst", k=5)) for _ in range(12)] for _ in range(4)]


@pytest.fixture(scope="session")
def topic_texts(topics):
    """Text `i` is about topic `i % 4`."""
    draw = random.Random(1)
    return [" ".join(draw.choices(topics[row % 4], k=30)) for row in range(200)]


@pytest.fixture(scope="session")
def feelings():
    """Vectors in which a topic's good and bad words are neighbours, and every word's true norms.

    Valence is one faint coordinate.
    """
    draw = np.random.default_rng(0)
    topic = draw.normal(size=(20, 11)).repeat(30, axis=0)
    valence = draw.uniform(-3, 3, 600)
    matrix = np.column_stack([topic + draw.normal(0, 0.4, topic.shape), 0.15 * valence])
    words = ["".join(draw.choice(list("abcdefghijklmnop"), 7)) for _ in range(600)]
    norms = list(zip(words, (5 + valence).tolist(), (3 + abs(valence)).tolist(), strict=True))
    return WordVectors(words, matrix.astype(np.float32)), norms


@pytest.fixture(scope="session")
def vectors_of():
    return lambda **rows: WordVectors(list(rows), np.array(list(rows.values()), np.float32))
