"""The strict rules that turn a track's mood-tag counts into a label (Çano 2018, chapter 3)."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from mlcore.moods.folksonomy import MOODS, POLARITY


@dataclass(frozen=True)
class Rule:
    label_of: Mapping[str, str]
    # A label passes with at least the first number of tags, and at most the second for the others.
    steps: tuple[tuple[int, int], ...]

    @property
    def labels(self) -> list[str]:
        return list(dict.fromkeys(self.label_of.values()))

    def label(self, counts: Sequence[int]) -> str | None:
        """The label for a track with `counts` tags of each of `MOODS`, if it passes."""
        totals = dict.fromkeys(self.labels, 0)
        for mood, count in zip(MOODS, counts, strict=True):
            totals[self.label_of[mood]] += count
        best = max(totals, key=totals.__getitem__)
        own, others = totals[best], sum(counts) - totals[best]
        return best if any(own >= least and others <= most for least, most in self.steps) else None


RULES = {
    "4q": Rule({mood: mood for mood in MOODS}, ((4, 0), (6, 1), (9, 2), (14, 3))),
    "pn": Rule(POLARITY, ((5, 0), (8, 1), (12, 2), (16, 3))),
}
