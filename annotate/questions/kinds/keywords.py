"""The words of the text that show the label, as `[start, end]` spans in code points."""

from itertools import groupby
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext_noop

from annotate.questions.question import Content, Question
from mlcore.errors import InputError
from mlcore.text.tokens import marked_tokens, tokenize

if TYPE_CHECKING:
    from annotate.consensus.ballots import Ballots
    from mlcore.lexicon import Picks

Spans = list[list[int]]


class Keywords(Question):
    title = "Keywords"
    default_prompt = gettext_noop("Tap the words in the text that show it.")
    needs_tokens = True
    builds_lexicon = True

    required: bool = False

    def clean(self, value: Any, content: Content) -> Spans:
        if not isinstance(value, list):
            raise InputError("Expected a list of [start, end].")
        length = len(content.text)
        for span in value:
            if not isinstance(span, list | tuple) or [type(end) for end in span] != [int, int]:
                raise InputError(f"{str(span)[:40]} is not [start, end], in whole numbers.")
            if not 0 <= span[0] < span[1] <= length:
                raise InputError(f"{list(span)} is not a span of a text of {length} characters.")
        return [span for span, _ in groupby(sorted(map(list, value)))]

    def blank(self) -> Spans:
        return []

    def marks(self, value: Spans) -> Spans:
        return value

    def matches(self, value: Spans, reference: Spans) -> bool:
        """People mark phrases at different lengths, so an F1 of a half over characters passes."""
        marked, right = (
            {at for start, end in spans for at in range(start, end)} for spans in (value, reference)
        )
        return 4 * len(marked & right) >= len(marked) + len(right)

    def describe(self, value: Spans, content: Content) -> str:
        words = marked_tokens(tokenize(content.text), value)
        return ", ".join(content.text[word.start : word.end] for word in words)

    def picked_terms(self, ballots: "Ballots") -> "Picks":
        from mlcore.lexicon import keyword_picks

        return keyword_picks(ballots.votes.rename(columns={"value": "keywords"}), ballots.texts)

    def agreement(self, ballots: "Ballots") -> dict[str, Any]:
        raise NotImplementedError


QUESTION = Keywords
