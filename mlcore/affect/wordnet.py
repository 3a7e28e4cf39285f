"""Norms for more words: a rated word lends its norms to its synonyms in senses of affect.

Çano keeps the senses that WordNet-Affect marks as moods, emotions or sensations. That list is not
free to use, so these come from WordNet itself: nouns of feeling, verbs of emotion, and the
adjectives that are derived from them or similar to those.
"""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from mlcore.affect.norms import Norms, Point, mean_point
from mlcore.errors import InputError
from mlcore.text.tokens import terms

DEBIAN_FOLDER = "/usr/share/wordnet"
# Formats are in the manual pages wndb(5) and lexnames(5).
_FILES = {"n": "data.noun", "v": "data.verb", "a": "data.adj"}
_NOUN_FEELING, _VERB_EMOTION = "12", "37"
_DERIVED, _ATTRIBUTE, _SIMILAR = "+", "=", "&"


class _Synset(NamedTuple):
    name: str
    words: list[str]
    pointers: list[tuple[str, str]]  # A relation, and the name of the synset that it leads to.


def expand(norms: Norms, folder: Path | None = None) -> Norms:
    """`norms`, with each unrated synonym at the mean of its rated ones. Rated words keep theirs."""
    lent: dict[str, dict[str, Point]] = {}
    for words in affect_synsets(folder):
        rated = {word: norms.points[word] for word in words if word in norms.points}
        for word in words:
            if rated and word not in rated:
                lent.setdefault(word, {}).update(rated)
    added = {word: mean_point(list(lenders.values())) for word, lenders in lent.items()}
    return Norms({**norms.points, **added})


def affect_synsets(folder: Path | None = None) -> list[list[str]]:
    folder = folder or Path(os.environ.get("WNSEARCHDIR", DEBIAN_FOLDER))
    if not all((folder / name).is_file() for name in _FILES.values()):
        raise InputError(
            f"WordNet is not in {folder}: install it (`apt install wordnet-base`), "
            "or set WNSEARCHDIR to its dict folder."
        )
    feelings = [*_synsets(folder, "n", _NOUN_FEELING), *_synsets(folder, "v", _VERB_EMOTION)]
    adjectives = list(_synsets(folder, "a"))
    derived = _pointing_at(feelings, adjectives, (_DERIVED, _ATTRIBUTE))
    similar = _pointing_at(derived, adjectives, (_SIMILAR,))
    return [synset.words for synset in (*feelings, *derived, *similar)]


def _pointing_at(
    targets: list[_Synset], synsets: list[_Synset], relations: tuple[str, ...]
) -> list[_Synset]:
    wanted = {(relation, target.name) for relation in relations for target in targets}
    return [synset for synset in synsets if not wanted.isdisjoint(synset.pointers)]


def _synsets(folder: Path, part: str, topic: str = "") -> Iterator[_Synset]:
    with (folder / _FILES[part]).open(encoding="utf-8") as lines:
        for line in lines:
            if line.startswith(" ") or not line.startswith(topic, 9):  # The licence is indented.
                continue
            offset, _, _, size, *fields = line.partition("|")[0].split()
            end = 2 * int(size, 16)
            # An adjective may carry its position, as in "afraid(p)".
            words = [" ".join(terms(w.partition("(")[0].replace("_", " "))) for w in fields[:end:2]]
            starts = range(end + 1, end + 1 + 4 * int(fields[end]), 4)
            pointers = [(fields[at], fields[at + 2] + fields[at + 1]) for at in starts]
            # Texts are searched for entries of one word or two.
            yield _Synset(part + offset, [w for w in words if w.count(" ") < 2], pointers)
