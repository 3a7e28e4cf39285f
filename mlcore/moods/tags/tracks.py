"""Tracks and their tags, packed so that twenty million taggings fit in a few arrays."""

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlcore.moods.folksonomy import DEFAULT_FOLKSONOMY, MOODS, Folksonomy, tag_key
from mlcore.moods.rules import Rule

NAMES = ["track_id", "artist", "title"]


class Track(NamedTuple):
    track_id: str
    artist: str
    title: str
    tags: Iterable[tuple[str, float | None]]  # Each tag with its weight, if it has one.


@dataclass(frozen=True, eq=False)
class TaggedTracks:
    """Track `i` is row `i` of `names`. It has `tags[c]` for `c` in `codes[starts[i]:starts[i+1]]`.

    Tracks keep the order in which they first came. A track has a tag once, in any letter case.
    """

    names: pd.DataFrame
    tags: list[str]
    starts: NDArray[np.int64]
    codes: NDArray[np.int32]
    weights: NDArray[np.float32]
    _marks: dict[Folksonomy, NDArray[np.bool_]] = field(default_factory=dict, repr=False)

    @classmethod
    def from_tracks(cls, tracks: Iterable[Track]) -> "TaggedTracks":
        """Tracks with the same id pool their tags."""
        row_of: dict[str, int] = {}
        code_of: dict[str, int] = {}
        names: list[tuple[str, str, str]] = []
        rows, codes, weights = array("i"), array("i"), array("f")
        for track_id, artist, title, tags in tracks:
            if (row := row_of.setdefault(track_id, len(row_of))) == len(names):
                names.append((track_id, artist, title))
            for tag, weight in tags:
                rows.append(row)
                codes.append(code_of.setdefault(tag, len(code_of)))
                weights.append(np.nan if weight is None else weight)
        frame = pd.DataFrame(names, columns=NAMES, dtype=str)
        del names, row_of
        return _packed(frame, list(code_of), *map(np.asarray, (rows, codes, weights)))

    @classmethod
    def from_table(cls, table: pd.DataFrame) -> "TaggedTracks":
        """From a tags table, with a row a track and tag. An empty tag only lists the track."""
        rows = table["track_id"].factorize()[0].astype(np.int32)
        # Rows are numbered as they first appear, so each new highest number is a track's first row.
        first = np.flatnonzero(np.diff(np.maximum.accumulate(rows), prepend=np.int32(-1)))
        names = table.iloc[first].reindex(columns=NAMES).astype(object).fillna("").astype(str)
        codes, tags = table["tag"].factorize(use_na_sentinel=False)
        codes = codes.astype(np.int32)
        weights = np.full(len(table), np.nan, np.float32)
        if "weight" in table:
            weights[:] = table["weight"].to_numpy()
        spellings = [tag if isinstance(tag, str) else "" for tag in tags.tolist()]
        del table  # A table that was only just read is freed here, ahead of the sort's peak.
        return _packed(names.reset_index(drop=True), spellings, rows, codes, weights)

    def __len__(self) -> int:
        return len(self.names)

    def __iter__(self) -> Iterator[Track]:
        """Each track, with its heaviest tag first."""
        for row, (track_id, artist, title) in enumerate(self.names.itertuples(index=False)):
            span = slice(self.starts[row], self.starts[row + 1])
            pairs = zip(self.codes[span].tolist(), self.weights[span].tolist(), strict=True)
            tags = [
                (self.tags[code], weight if weight == weight else None) for code, weight in pairs
            ]
            yield Track(track_id, artist, title, sorted(tags, key=lambda tag: -(tag[1] or 0)))

    def matrix(self) -> Any:
        """Sparse, track by tag, with a one for each tagging."""
        from scipy import sparse

        ones, starts = np.ones(len(self.codes), np.int8), self.starts.astype(np.int32)
        return sparse.csr_array((ones, self.codes, starts), shape=(len(self), len(self.tags)))

    def tag_moods(self, folksonomy: Folksonomy = DEFAULT_FOLKSONOMY) -> NDArray[np.bool_]:
        """Whether each of `tags` counts for each of `MOODS`."""
        if folksonomy not in self._marks:
            marks = np.zeros((len(self.tags), len(MOODS)), dtype=bool)
            for code, tag in enumerate(self.tags):
                for mood in folksonomy.moods_of(tag):
                    marks[code, MOODS.index(mood)] = True
            self._marks[folksonomy] = marks
        return self._marks[folksonomy]

    def mood_counts(self, folksonomy: Folksonomy = DEFAULT_FOLKSONOMY) -> NDArray[np.int64]:
        """How many tags each track has for each of `MOODS`."""
        counts = [
            np.diff(np.searchsorted(np.flatnonzero(marks[self.codes]), self.starts))
            for marks in self.tag_moods(folksonomy).T
        ]
        return np.column_stack(counts)

    def labels(self, rule: Rule, folksonomy: Folksonomy = DEFAULT_FOLKSONOMY) -> list[str | None]:
        """Each track's label, or None where it does not pass `rule`."""
        counts = pd.DataFrame(self.mood_counts(folksonomy))
        kinds = counts.groupby(list(counts), sort=False).ngroup().tolist()
        verdicts = [rule.label(row) for row in counts.drop_duplicates().to_numpy().tolist()]
        return [verdicts[kind] for kind in kinds]


def _packed(
    names: pd.DataFrame,
    spellings: list[str],
    rows: NDArray[np.int32],
    codes: NDArray[np.int32],
    weights: NDArray[np.float32],
) -> TaggedTracks:
    """Merge the spellings of a tag, drop empty and repeated tags, and sort by track."""
    keys = [tag_key(spelling) for spelling in spellings]
    code_of = {key: code for code, key in enumerate(sorted(set(keys) - {""}))}
    width = len(code_of) + 1
    pairs = rows.astype(np.int64)
    pairs *= width
    pairs += np.array([code_of.get(key, width - 1) for key in keys], dtype=np.int32)[codes]
    weights = weights[np.argsort(pairs, kind="stable")]
    pairs.sort()
    kept = pairs % width != width - 1
    kept[1:] &= pairs[1:] != pairs[:-1]
    pairs = pairs[kept]
    starts = np.searchsorted(pairs, np.arange(len(names) + 1) * width)
    pairs %= width
    return TaggedTracks(names, list(code_of), starts, pairs.astype(np.int32), weights[kept])
