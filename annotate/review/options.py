"""The rulings that the review page offers. REST takes any valid value."""

from contextlib import suppress
from typing import Any

from annotate.items.dossiers import Finding
from annotate.questions.kinds.choice import Choice
from annotate.questions.kinds.scale import Scale
from annotate.questions.question import Content
from mlcore.errors import InputError
from moodcrowd.database import json_text

MOST_ANSWERS = 9


def options_for(finding: Finding, content: Content) -> dict[str, str]:
    """Each value as JSON, with its words: all that are allowed, or else those that were given."""
    question = finding.question
    values: list[Any] = question.labels if isinstance(question, Choice) else []
    if isinstance(question, Scale):
        values = [float(step) for step in question.steps]
    if not values:
        crowd = [finding.consensus.value] if finding.consensus else []
        values = [*crowd, *(vote.value for vote in finding.votes)][:MOST_ANSWERS]
    options = {}
    for value in values:
        with suppress(InputError):  # A mean may lie between a scale's steps.
            value = question.clean(value, content)
            options[json_text(value)] = question.describe(value, content) or "None of them"
    return options
