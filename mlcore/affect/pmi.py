"""Turney's semantic orientation: a word is as positive as the company that it keeps.

    SO(word) = PMI(word, positive seeds) - PMI(word, negative seeds)
             = log2(P(word | near a positive seed) / P(word | near a negative seed))

A text's orientation is the mean over its words. This is the form for single words (Turney and
Littman 2003), counted in a corpus in place of a search engine. It needs no norms and no labels.
"""

import math
from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from statistics import fmean

from mlcore.errors import InputError
from mlcore.text.tokens import terms

POSITIVE_SEEDS = ("good", "nice", "excellent", "positive", "fortunate", "correct", "superior")
NEGATIVE_SEEDS = ("bad", "nasty", "poor", "negative", "unfortunate", "wrong", "inferior")
NEAR = 10  # Words either side.
FEWEST_HITS = 4


def word_orientations(
    corpus: Iterable[str],
    positive: Collection[str] = POSITIVE_SEEDS,
    negative: Collection[str] = NEGATIVE_SEEDS,
) -> dict[str, float]:
    """The orientation of each word that is near a seed often enough."""
    sides = [{term for seed in seeds for term in terms(seed)} for seeds in (positive, negative)]
    near_positive, near_negative = near = Counter[str](), Counter[str]()
    for text in corpus:
        words = terms(text)
        for seeds, hits in zip(sides, near, strict=True):
            for at in (at for at, word in enumerate(words) if word in seeds):
                hits.update(words[max(0, at - NEAR) : at + NEAR + 1])
    for seeds, hits in zip(sides, near, strict=True):
        if not hits:
            raise InputError(f"The corpus has none of these seeds: {', '.join(sorted(seeds))}.")
    # One imagined hit, shared as all hits are, draws a rare word towards zero.
    share = near_positive.total() / (near_positive.total() + near_negative.total())
    return {
        word: math.log2((near_positive[word] / share + 1) / (near_negative[word] / (1 - share) + 1))
        for word, hits in (near_positive + near_negative).items()
        if hits >= FEWEST_HITS
    }


def text_orientation(text: str, orientations: Mapping[str, float]) -> float | None:
    known = [orientations[word] for word in terms(text) if word in orientations]
    return fmean(known) if known else None
