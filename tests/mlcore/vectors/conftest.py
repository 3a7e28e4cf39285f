import random

import pytest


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
