"""The questions that a file of votes seems to answer."""

from math import ceil, floor
from typing import Any

import pandas as pd

from annotate.items.models import MAX_TEXT_LENGTH
from annotate.questions.kinds.text import Text
from annotate.questions.labels import LabelledQuestion
from annotate.questions.questionnaire import KINDS
from annotate.studies.models import MAX_VOTES
from mlcore.errors import InputError
from mlcore.tables import Question, Upload

NO_VOTES = "This file has no votes to take questions from. Make the study first, then add the file."


def guessed_settings(upload: Upload) -> dict[str, Any]:
    if upload.votes.empty:
        raise InputError(NO_VOTES)
    usual = round(upload.votes["item"].value_counts().median())
    return {
        "questions": [definition(q, upload.votes[q.name].dropna()) for q in upload.questions],
        "votes_per_item": min(usual, MAX_VOTES),
    }


def site_kind(question: Question) -> str:
    """Of the kinds that are JSON and not told apart by the reader, a point is the plainest."""
    return question.kind if question.kind in KINDS.names else "point"


def definition(question: Question, values: pd.Series) -> dict[str, Any]:
    kind = site_kind(question)
    if kind != question.kind and isinstance(next(iter(next(iter(values), ())), None), list):
        kind = "trace"
    settings: dict[str, Any] = {"name": question.name, "kind": kind}
    if issubclass(KINDS[kind], LabelledQuestion):
        settings["labels"] = list(question.labels)
    elif kind == "scale" and len(values):
        lowest, highest = floor(values.min()), ceil(values.max())
        step = 1 if all(value % 1 == 0 for value in values.unique()) else None
        settings |= {"min": lowest, "max": max(highest, lowest + 1), "step": step}
    elif kind == "text":
        longest = max([Text.model_fields["max_length"].default, *map(len, values)])
        settings["max_length"] = min(longest, MAX_TEXT_LENGTH)
    return settings
