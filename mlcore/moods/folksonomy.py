"""Which tags speak for which mood. The default words are Çano's (2018, table 3.2)."""

import re
from collections.abc import Iterable, Mapping
from functools import lru_cache

from mlcore.errors import InputError
from mlcore.text.tokens import as_term, terms

# Russell's quadrants, as the signs of valence and arousal.
QUADRANTS = {"happy": (1, 1), "angry": (-1, 1), "sad": (-1, -1), "relaxed": (1, -1)}
MOODS = tuple(QUADRANTS)
POLARITY = {mood: "positive" if v > 0 else "negative" for mood, (v, _) in QUADRANTS.items()}
_LABELS = {name: name for name in (*MOODS, *POLARITY.values())}
_LABELS |= {"pos": "positive", "neg": "negative"}

DEFAULT_WORDS = {
    "happy": "happy happiness bright joyous cheerful fun humorous merry exciting silly",
    "angry": "angry aggressive fierce outrageous rebellious anxious fiery tense anger hostile",
    "sad": "sad bittersweet bitter sadness depressing tragic gloomy miserable funeral sorrow",
    "relaxed": "relaxed tender soothing mellow gentle peaceful soft calm quiet delicate",
}

# Taggers join words where prose would not: "sad-core", "soft_rock", "80s,happy".
_JOINER = re.compile(r"[-_#@'’.,:/]")


def tag_key(tag: str) -> str:
    """Tags that differ only in case or spacing are one tag."""
    return " ".join(as_term(tag).split())


@lru_cache(maxsize=200_000)
def tag_words(tag: str) -> tuple[str, ...]:
    return tuple(terms(_JOINER.sub(" ", tag)))


class Folksonomy:
    """Words or phrases for each of the four moods. `words` is plain data, fit to store as JSON."""

    def __init__(self, words: Mapping[str, Iterable[str]]) -> None:
        self._mood_of: dict[tuple[str, ...], str] = {}
        for name, entries in words.items():
            mood = tag_key(name)
            if mood not in MOODS:
                raise InputError(f"Unknown mood {name!r}: choose from {', '.join(MOODS)}.")
            for entry in entries:
                phrase = tag_words(entry)
                if not phrase:
                    raise InputError(f"{entry!r}, listed under {mood}, holds no word.")
                if (other := self._mood_of.setdefault(phrase, mood)) != mood:
                    raise InputError(f"{entry!r} is listed under both {other} and {mood}.")
        if not self._mood_of:
            raise InputError("The folksonomy has no words.")
        self._lengths = {len(phrase) for phrase in self._mood_of}

    @property
    def words(self) -> dict[str, list[str]]:
        return {
            mood: [" ".join(phrase) for phrase, its in self._mood_of.items() if its == mood]
            for mood in MOODS
        }

    def moods_of(self, tag: str) -> set[str]:
        """The moods that have a word in `tag`, as a whole word and in any case."""
        words = tag_words(tag)
        phrases = (
            words[start : start + length] for length in self._lengths for start in range(len(words))
        )
        return {self._mood_of[phrase] for phrase in phrases if phrase in self._mood_of}

    def mood_named(self, label: str) -> str | None:
        """The mood or polarity that a whole label means: "Calm" is relaxed, "not calm" is none."""
        words = tag_words(label)
        return _LABELS.get(" ".join(words)) or self._mood_of.get(words)

    def evidence(self, tags: Iterable[str]) -> dict[str, list[str]]:
        """Those of one track's tags that count for each mood."""
        moods = {tag: self.moods_of(tag) for tag in map(tag_key, tags)}
        return {mood: [tag for tag in moods if mood in moods[tag]] for mood in MOODS}

    def counts(self, tags: Iterable[str]) -> list[int]:
        """How many of one track's tags count for each of `MOODS`."""
        return [len(found) for found in self.evidence(tags).values()]


DEFAULT_FOLKSONOMY = Folksonomy({mood: words.split() for mood, words in DEFAULT_WORDS.items()})
