"""Valence and arousal of a text: the frequency-weighted means of its words' norms.

After Dodds and Danforth (2010), as Çano (2018, section 3.4) applies them to lyrics.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import lru_cache
from statistics import fmean
from typing import NamedTuple

from mlcore.errors import InputError
from mlcore.text.tokens import terms

RATING_SCALE = (1.0, 9.0)

# Norms list dictionary forms. Each ending comes with what may have stood in its place.
_ENDINGS = (
    ("'s", ("",)),
    ("ies", ("y",)),
    ("ied", ("y",)),
    ("ing", ("e", "")),
    ("ed", ("e", "")),
    ("es", ("e", "")),
    ("s", ("",)),
)
_NO_SILENT_E = re.compile(r"([^aeiou]{2}|[aeiou]{2}[^aeiou])$")
# These only look like inflections of doe, bee, new, even and the like.
_UNINFLECTED = {"does", "being", "news", "evening", "seed", "feed", "weed", "wicked"}


class Point(NamedTuple):
    valence: float
    arousal: float


@dataclass(frozen=True)
class Norms:
    """Each term's distance from the mean of all rated words, in points of a 1 to 9 scale.

    The scale's own middle is no use as a centre: most of Warriner's words are below it in arousal.
    """

    points: Mapping[str, Point]

    @classmethod
    def from_ratings(
        cls,
        ratings: Iterable[tuple[str, float, float]],
        *,
        scale: tuple[float, float] = RATING_SCALE,
    ) -> "Norms":
        """From rows of word, valence and arousal. A word's repeated ratings are averaged."""
        low, high = scale
        if not low < high:
            raise InputError(f"A scale runs upwards, not from {low:g} to {high:g}.")
        rated: dict[str, list[Point]] = {}
        for word, valence, arousal in ratings:
            for value in (valence, arousal):
                if not low <= value <= high:
                    raise InputError(
                        f"{word!r} is rated {value:g}, outside the scale of {low:g} to {high:g}: "
                        "correct it, or give the norms' own scale (--scale LOW HIGH)."
                    )
            if term := " ".join(terms(word)):
                rated.setdefault(term, []).append(Point(valence, arousal))
        if len(rated) < 2:
            raise InputError("Norms need at least two rated words, since they are centred.")
        means = {term: mean_point(points) for term, points in rated.items()}
        centre, stretch = mean_point(list(means.values())), 8 / (high - low)
        return cls(
            {
                term: Point((v - centre.valence) * stretch, (a - centre.arousal) * stretch)
                for term, (v, a) in means.items()
            }
        )

    def rated_words(self, text: str) -> list[tuple[str, Point]]:
        """The entries that a text's score rests on, in reading order. Two-word entries win."""
        words, found, at = terms(text), [], 0
        while at < len(words):
            pair = " ".join(words[at : at + 2])
            entry = pair if pair in self.points else self._entry(words[at])
            if entry:
                found.append((entry, self.points[entry]))
            at += 2 if entry == pair else 1
        return found

    def score(self, text: str) -> Point | None:
        """None where no word of the text has norms."""
        points = [point for _, point in self.rated_words(text)]
        return mean_point(points) if points else None

    def _entry(self, word: str) -> str | None:
        for form in _forms(word):
            if form in self.points:
                return form
        return None


def check_scale(top: float, scale: tuple[float, float], remedy: str = "") -> None:
    """Norms from 1 to 5 would fit a scale of 1 to 9, and every score would be half its size."""
    low, high = scale
    if top <= (low + high) / 2:
        raise InputError(
            f"No rating is above {top:g}. Is the scale really {low:g} to {high:g}?{remedy}"
        )


def mean_point(points: list[Point]) -> Point:
    return Point(*map(fmean, zip(*points, strict=True)))


@lru_cache(maxsize=100_000)
def _forms(word: str) -> tuple[str, ...]:
    """The word, then the dictionary forms that it may come from, likeliest first."""
    bare = word.removeprefix("#")
    return (word, bare) if bare in _UNINFLECTED else (word, bare, *_stems(bare))


def _stems(word: str) -> Iterator[str]:
    for ending, replacements in _ENDINGS:
        stem = word.removesuffix(ending)
        if stem == word or word.endswith("ss"):
            continue
        forms = [stem + replacement for replacement in replacements]
        if ending in ("ing", "ed"):
            if _NO_SILENT_E.search(stem):  # Singing is from sing, not singe.
                forms.reverse()
            if stem[-1:] == stem[-2:-1]:
                forms.append(stem[:-1])
        yield from (form for form in forms if len(form) > 2)
