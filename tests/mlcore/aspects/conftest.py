import itertools
import os

import pytest

from mlcore.aspects.mentions import Annotated, Mention
from mlcore.aspects.methods.double_propagation import parser
from mlcore.errors import InputError

TERMS = ["screen", "battery life", "keyboard", "price"]
OPINIONS = {"great": "positive", "lovely": "positive", "awful": "negative", "poor": "negative"}
FRAMES = ["The {term} is {opinion}.", "It has {opinion} {term}, I think.", "Such {opinion} {term}!"]


@pytest.fixture(autouse=True)
def no_download(monkeypatch):
    monkeypatch.setenv("MOODCROWD_ENCODER", "none")


@pytest.fixture(scope="session")
def annotated():
    """Made-up sentences about a laptop."""
    texts = [Annotated("We went home on Tuesday.", []), Annotated("It is, I think.", [])]
    for frame, term, opinion in itertools.product(FRAMES, TERMS, OPINIONS):
        start = (text := frame.format(term=term, opinion=opinion)).index(term)
        texts.append(Annotated(text, [Mention(start, start + len(term), OPINIONS[opinion])]))
    return texts


@pytest.fixture
def spacy_model():
    try:
        parser()
    except InputError as error:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(str(error))
