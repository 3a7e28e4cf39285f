"""Texts cut into passages that an encoder reads at once, and passages into the words to tag."""

from collections.abc import Iterator
from typing import NamedTuple

import regex

from mlcore.aspects.sentences import split_sentences

# Short sentences go together, since an opinion may follow in the next one.
PASSAGE_WORDS = 60
_JOINED = regex.compile(r"[^'’\-]+|.")

Span = tuple[int, int]


class Passage(NamedTuple):
    """`words` are spans of the whole `text`."""

    text: str
    words: list[Span]

    def covering(self, start: int, end: int) -> list[int]:
        return [place for place, word in enumerate(self.words) if word[0] < end and word[1] > start]


def passages(text: str) -> Iterator[Passage]:
    words: list[Span] = []
    for sentence in split_sentences(text):
        if words and len(words) + len(sentence) > PASSAGE_WORDS:
            yield Passage(text, words)
            words = []
        # People mark the `chef` of `chef's`, so these words are finer than terms are.
        for token in sentence:
            words += [part.span() for part in _JOINED.finditer(text, token.start, token.end)]
    if words:
        yield Passage(text, words)
