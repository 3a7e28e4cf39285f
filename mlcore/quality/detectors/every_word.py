"""Marking nearly the whole text, which says nothing about which words matter."""

from typing import Any

from mlcore.quality.work import Work
from mlcore.text.tokens import marked_tokens, tokenize

MIN_ANSWERS, RECENT = 5, 15
# All of a very short text may well be its keywords.
MIN_WORDS = 6
NEARLY_ALL = 0.85


def detect(work: Work) -> dict[Any, str]:
    rows = work.recent("keywords", RECENT)
    shares: dict[Any, list[float]] = {}
    for annotator, spans, text in rows[["annotator", "keywords", "text"]].itertuples(index=False):
        if len(words := tokenize(text)) >= MIN_WORDS:
            shares.setdefault(annotator, []).append(len(marked_tokens(words, spans)) / len(words))
    return {
        annotator: f"Marked {share:.0%} of the words in {len(recent)} recent texts."
        for annotator, recent in shares.items()
        if len(recent) >= MIN_ANSWERS and (share := sum(recent) / len(recent)) >= NEARLY_ALL
    }
