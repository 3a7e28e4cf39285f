"""A study's lexicons, as the worker last stored them."""

from typing import NamedTuple

from annotate.consensus.freshness import Stored, stored_result
from annotate.questions.question import Question
from annotate.studies.models import Study
from mlcore.errors import InputError
from moodcrowd.jobs.kinds import JobKind

LEXICON = JobKind(
    "lexicon", "Refresh the lexicons", "annotate.lexicon.refresh.refresh_lexicons", routine=True
)
RULES = {
    "two-vote": "A word counts on an item when at least two annotators picked it.",
    "majority": "A word counts on an item when more than half of its annotators picked it.",
    "unanimous": "A word counts on an item when all its annotators picked it.",
    "hits": "A word counts on an item when choosy annotators who agree with others picked it.",
}
DEFAULT_RULE = "majority"


class Entry(NamedTuple):
    term: str
    label: str
    items: int
    examples: list[int]
    """The ids of some items on which the term was kept."""


def lexicon_questions(study: Study) -> list[Question]:
    return [question for question in study.questionnaire if question.builds_lexicon]


def result_name(question: Question, rule: str) -> str:
    return f"{LEXICON.name}:{rule}:{question.name}"


def stored_lexicon(study: Study, rule: str = "", question: str = "") -> tuple[list[Entry], Stored]:
    """Commonest first. With no `question`, that of the first one that builds a lexicon."""
    if (rule := rule or DEFAULT_RULE) not in RULES:
        raise InputError(f"Choose from {', '.join(RULES)}.", field="rule")
    asked = [q for q in lexicon_questions(study) if question in ("", q.name)]
    if not asked:
        raise InputError("A lexicon needs a keywords or tags question.", field="question")
    result = stored_result(study, result_name(asked[0], rule))
    return [Entry(*entry) for entry in result.data.get("entries", [])], result
