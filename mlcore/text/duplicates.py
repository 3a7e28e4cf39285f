"""Texts that repeat an earlier one, but for case, punctuation, links, mentions or a few words.

Two texts are near-duplicates when the Jaccard similarity of their word pairs reaches a threshold.
Such texts must share one of their rarest pairs, so only those are indexed (prefix filtering).
"""

from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import chain, pairwise
from math import ceil

from mlcore.text.tokens import terms

# Bounds the time on texts made from one template, in which even the rarest pairs are common.
CANDIDATES_PER_PAIR = 30


def near_duplicates(texts: Iterable[str], *, threshold: float = 0.8) -> dict[int, int]:
    """For each text to remove, its position and that of the earlier text that stays."""
    numbers: dict[tuple[str, str], int] = {}
    documents = [
        tuple({numbers.setdefault(pair, len(numbers)) for pair in _word_pairs(text)})
        for text in texts
    ]
    frequency = Counter(chain.from_iterable(documents))
    holders: dict[int, list[int]] = defaultdict(list)
    seen: dict[tuple[int, ...], int] = {}
    originals = {}
    for position, document in enumerate(documents):
        ordered = tuple(sorted(sorted(document), key=frequency.__getitem__))
        prefix = ordered[: len(ordered) - ceil(threshold * len(ordered) - 1e-9) + 1]
        shared = [pair for pair in prefix if frequency[pair] > 1]
        if not shared:
            continue
        if ordered not in seen:
            pairs = set(document)
            candidates = {n for pair in shared for n in holders[pair][-CANDIDATES_PER_PAIR:]}
            alike = (n for n in sorted(candidates) if _jaccard(pairs, documents[n]) >= threshold)
            seen[ordered] = next(alike, position)
        if seen[ordered] == position:
            for pair in shared:
                holders[pair].append(position)
        else:
            originals[position] = seen[ordered]
    return originals


def _word_pairs(text: str) -> Iterable[tuple[str, str]]:
    words = [term for term in terms(text) if not term.startswith(("@", "http://", "https://"))]
    if words[:1] == ["rt"]:
        del words[0]
    if not words:
        return [(text.strip(), "")] if text.strip() else []
    return pairwise(["", *words, ""])


def _jaccard(pairs: set[int], others: tuple[int, ...]) -> float:
    common = len(pairs.intersection(others))
    return common / (len(pairs) + len(others) - common)
