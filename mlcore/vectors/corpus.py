"""Texts as lists of terms, for training."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from itertools import chain
from sys import intern

from mlcore.text.tokens import terms

Corpus = list[list[str]]
Texts = Iterable[str | Sequence[str]]


def as_corpus(texts: Texts) -> Corpus:
    """The terms of each text. A text given as a list of words is taken as it is."""

    # No term holds a space, and most of what stands between spaces repeats: looking it up is
    # several times faster than scanning it, and equal terms share one string.
    @lru_cache(maxsize=500_000)
    def terms_of(piece: str) -> tuple[str, ...]:
        return tuple(map(intern, terms(piece)))

    return [
        list(chain.from_iterable(map(terms_of, text.split())) if isinstance(text, str) else text)
        for text in texts
    ]
