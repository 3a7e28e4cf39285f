"""The example's texts, and simulated annotators to answer them."""

import csv
import random
import re
from importlib.resources import files
from typing import Any, NamedTuple

from annotate.items.actions import NewItem, add_items, item_ids
from annotate.items.models import Item
from annotate.people.actions import members_named
from annotate.queue.models import Answer
from annotate.queue.recording import NewAnswer, record_answers
from annotate.studies.models import Study
from mlcore.text.tokens import token_spans

# Each simulated annotator's chance of giving the intended mood. The last one guesses.
ACCURACIES = (0.95, 0.93, 0.9, 0.88, 0.85, 0.8, 0.25)
MISTAKEN_FOR = {"happy": "relaxed", "relaxed": "happy", "angry": "sad", "sad": "angry"}
GOLD_EVERY = 15
LEFT_OPEN_EVERY = 5


class Text(NamedTuple):
    mood: str
    text: str
    cues: list[list[int]]


def example_texts() -> list[Text]:
    """The texts were written for the project. Their moods and `*cues*` are model-labelled."""
    texts = []
    with files(__package__).joinpath("texts.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            marks = enumerate(re.finditer(r"\*(.+?)\*", row["text"]))
            cues = [[mark.start() - 2 * n, mark.end() - 2 * n - 2] for n, mark in marks]
            texts.append(Text(row["mood"], row["text"].replace("*", ""), cues))
    random.Random(0).shuffle(texts)
    return texts


def fill_study(study: Study) -> None:
    texts = {f"text-{number}": text for number, text in enumerate(example_texts(), 1)}
    items = [
        NewItem(key, text.text, truth={"label": text.mood}, role=role_of(number))
        for number, (key, text) in enumerate(texts.items(), 1)
    ]
    add_items(study, items)
    ids = item_ids(study, list(texts))
    crowd = {f"Simulated {number}": chance for number, chance in enumerate(ACCURACIES, 1)}
    members = members_named(study, crowd)
    rng, answers = random.Random(0), []
    for number, item in enumerate(items, 1):
        votes = study.first_cap - (number % LEFT_OPEN_EVERY == 0)
        for name in rng.sample(list(crowd), len(crowd) if item.role == Item.Role.GOLD else votes):
            values = simulate(texts[item.key], crowd[name], rng)
            seconds = rng.uniform(5, 14) if crowd[name] > 0.5 else rng.uniform(0.5, 1.5)
            answers.append(NewAnswer(ids[item.key], members[name], values, round(seconds, 1)))
    record_answers(study, answers, Answer.Source.SIMULATION)


def role_of(number: int) -> str:
    return (Item.Role.TASK if number % GOLD_EVERY else Item.Role.GOLD).value


def simulate(text: Text, accuracy: float, rng: random.Random) -> dict[str, Any]:
    if accuracy < 0.5:
        label = rng.choice(list(MISTAKEN_FOR))
    else:
        label = text.mood if rng.random() < accuracy else MISTAKEN_FOR[text.mood]
    words = map(list, token_spans(text.text))
    keywords = [word for word in words if rng.random() < (accuracy if word in text.cues else 0.04)]
    return {"label": label, "keywords": keywords}
