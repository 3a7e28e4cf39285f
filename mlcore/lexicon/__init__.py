"""Crowd lexicons: the words that annotators agree show a label (Tsapatsoulis and Djouvas 2019)."""

from mlcore.lexicon.building import RULES, build_lexicon, file_under_labels, keep, kept_terms
from mlcore.lexicon.picks import Picks, highlights_by_item, keyword_picks

__all__ = [
    "RULES",
    "Picks",
    "build_lexicon",
    "file_under_labels",
    "highlights_by_item",
    "keep",
    "kept_terms",
    "keyword_picks",
]
