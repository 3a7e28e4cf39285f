"""The one definition of a word: what an annotator can tap, and what a lexicon counts."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

import regex

_LETTER = r"[[\p{L}\p{N}\p{M}_]--[\p{Han}\uFE0F\u20E3]]"
_WORD = rf"{_LETTER}+(?:(?:['’\-\u200C]|(?<=\d)[.,:](?=\d)){_LETTER}+)*"
_EMOTICON = (
    r"(?:>?[:;=]['^\-]?(?:\)+|\(+|[\]\[|*]|[/\\](?![/\\])|[DPpO](?!\w))(?![\p{L}\p{N}])"
    r"|</?3(?!\d)|\^_*\^|-_+-)"
)
_TOKEN = regex.compile(
    r"(?P<han>\p{Han}+)"
    r"|https?://\S*[\w/]"
    rf"|(?<!\w)[#@]{_WORD}"
    r"|(?=[\p{Extended_Pictographic}\p{Regional_Indicator}]|[\d#*]\uFE0F?\u20E3)\X"
    rf"|{_WORD}|{_EMOTICON}",
    regex.VERSION1,
)


class Token(NamedTuple):
    """`text[start:end]`, in code points, and the term that it counts as."""

    start: int
    end: int
    term: str


def token_spans(text: str) -> Iterator[tuple[int, int]]:
    """Words, numbers, links, hashtags, mentions, emoticons and emoji. Chinese is segmented."""
    for match in _TOKEN.finditer(text):
        if match.lastgroup == "han":
            import rjieba  # Its dictionary costs 50 MB, which text in other scripts never pays.

            offset = match.start()
            yield from (
                (offset + start, offset + end) for _, start, end in rjieba.tokenize(match[0])
            )
        else:
            yield match.span()


def as_term(word: str) -> str:
    if word.isascii():
        return word.lower()
    return unicodedata.normalize("NFC", word.casefold()).replace("’", "'").replace("\ufe0f", "")


def tokenize(text: str) -> list[Token]:
    return [Token(start, end, as_term(text[start:end])) for start, end in token_spans(text)]


def terms(text: str) -> list[str]:
    return [as_term(text[start:end]) for start, end in token_spans(text)]


def marked_tokens(tokens: Sequence[Token], spans: Iterable[Sequence[int]]) -> list[Token]:
    """The tokens that any `[start, end)` span touches, in reading order."""
    marked: set[int] = set()
    for start, end, *_ in spans:
        marked.update(range(start, end))
    return [token for token in tokens if not marked.isdisjoint(range(token.start, token.end))]
