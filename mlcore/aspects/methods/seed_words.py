"""Seed words, and the nouns that the corpus lists beside them (`the pizza and the pasta`).

Seeds come from the user, else from annotated terms, else from the corpus itself: the nouns that
most often stand under an opinion, as in `great battery` or `the staff was rude`.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise

from mlcore.aspects.mentions import Annotated, Guidance, Mention
from mlcore.aspects.phrases import Census, Corpus, Terms, runs
from mlcore.aspects.sentences import Sentence, phrase_key, split_sentences
from mlcore.aspects.wordlists import DETERMINERS

JUDGED_SHARE = 0.12
JOINERS = frozenset(["and", "or", "&"])


def find(texts: Sequence[str], guidance: Guidance) -> list[list[Mention]]:
    corpus = Corpus(texts)
    seeds = {phrase_key(term): aspect for term, aspect in guidance.seeds.items()}
    seeds = seeds or annotated_seeds(guidance.annotated) or corpus_seeds(corpus.census)
    return corpus.mentions(listed_beside(seeds, corpus.sentences, corpus.census) | seeds)


def annotated_seeds(annotated: Sequence[Annotated]) -> dict[str, str]:
    """The terms that are marked at least half of the times that they occur."""
    marked = Counter(phrase_key(text[m.start : m.end]) for text, found in annotated for m in found)
    terms = Terms(dict.fromkeys(marked, ""))
    seen = Counter(
        phrase_key(text[found.start : found.end])
        for text, _ in annotated
        for found in terms.find(split_sentences(text))
    )
    return {term: "" for term, count in marked.items() if term and 2 * count >= seen[term]}


def corpus_seeds(census: Census) -> dict[str, str]:
    fewest = 1 + (census.sentences > 1000) + census.sentences // 10_000
    return {
        key: ""
        for key, judged in census.judged.items()
        if judged >= max(fewest, JUDGED_SHARE * census.uses[key]) and census.is_noun(key)
    }


def listed_beside(
    seeds: Mapping[str, str], sentences: Iterable[Sentence], census: Census
) -> dict[str, str]:
    """Each new noun joins the aspect of the seeds that it is most often listed with."""
    partners: dict[str, Counter[str]] = defaultdict(Counter)
    for sentence in sentences:
        for left, right in pairwise(runs(sentence)):
            between = {token.term for token in sentence[left.first + len(left.keys) : right.first]}
            if between & JOINERS and between <= JOINERS | DETERMINERS:
                for known, new in (
                    (left.keys[-1], right.keys[-1]),
                    (right.keys[-1], left.keys[-1]),
                ):
                    if known in seeds and census.is_noun(new):
                        partners[new][seeds[known]] += 1
    return {
        key: aspects.most_common(1)[0][0]
        for key, aspects in partners.items()
        if aspects.total() >= 0.1 * census.uses[key]
    }
