"""Looking into a set, and taking it away. Only the requests that do so import this, and NumPy."""

from collections.abc import Iterator
from heapq import nlargest
from itertools import islice
from typing import Any, NamedTuple

from django.http import Http404, StreamingHttpResponse
from django.utils.text import slugify

from annotate.vectors.models import VectorSet
from mlcore.moods.folksonomy import QUADRANTS
from mlcore.vectors.neighbours import emotion_map, neighbours
from mlcore.vectors.writing import FORMATS, NORM_COLUMNS, norm_rows, vector_lines
from moodcrowd.web.downloads import download, table_download

# In the plane's units, of which it has 100 each side of the centre.
REACH, SPOT, LETTER_WIDTH, LINE_HEIGHT, MARGIN = 78, 6, 2.9, 6, 84
CANDIDATES, LONGEST_NAMED, LISTED = 5000, 16, 8
MOOD_NAMES = [(x, y, 15.0) for x in (-50, 50) for y in (-48, 52)]


class Dot(NamedTuple):
    word: str
    x: float
    y: float
    rated: bool
    marked: bool


def neighbours_of(chosen: VectorSet, word: str, top: int = 10) -> dict[str, Any]:
    """`before` is from the set that this one was taught from, with the norms that this one has."""
    vectors = chosen.open()
    near, before = neighbours(vectors, word, top), None
    if chosen.before:
        plain = neighbours(chosen.before.open(), word, top)
        felt = emotion_map(vectors, [neighbour.word for neighbour in plain])
        before = [
            neighbour._replace(valence=point.valence, arousal=point.arousal)._asdict()
            for neighbour, point in zip(plain, felt, strict=True)
        ]
    return {"word": word, "neighbours": [each._asdict() for each in near], "before": before}


def map_points(chosen: VectorSet, top: int) -> list[dict[str, Any]]:
    return [point._asdict() for point in emotion_map(chosen.open(), top=top)]


def drawn_map(chosen: VectorSet, marked: list[str]) -> dict[str, Any]:
    """The `marked` words and the commonest of each spot, around the mean of the rated words.

    The commonest of all would crowd the centre, since most of them are neutral.
    """
    vectors = chosen.open()
    emotions = vectors.known_emotions()
    valence, arousal = emotions.values[emotions.rated].mean(axis=0).tolist()
    special = emotion_map(vectors, marked)
    points = [*special, *emotion_map(vectors, top=CANDIDATES)]
    wide = max(abs(point.valence - valence) for point in points) or 1
    high = max(abs(point.arousal - arousal) for point in points) or 1
    dots: dict[str, Dot] = {}
    spots: dict[object, Dot] = {}
    for place, (word, v, a, rated) in enumerate(points):
        x, y = round(REACH * (v - valence) / wide, 1), round(REACH * (arousal - a) / high, 1)
        dot = dots.setdefault(word, Dot(word, x, y, rated, place < len(special)))
        spots.setdefault(word if dot.marked else (x // SPOT, y // SPOT), dot)
    corners = {
        mood: nlargest(
            LISTED,
            (dot for dot in dots.values() if dot.x * v > 0 and dot.y * a < 0),
            key=lambda dot: abs(dot.x * dot.y),
        )
        for mood, (v, a) in QUADRANTS.items()
    }
    shown = list(spots.values())
    return {"dots": shown, "names": list(with_room(shown)), "corners": corners, "valence": valence}


def with_room(dots: list[Dot]) -> Iterator[Dot]:
    """Those whose word, written above the dot, covers no earlier one."""
    taken: list[tuple[float, float, float]] = list(MOOD_NAMES)
    for dot in dots:
        half = LETTER_WIDTH * sum(1 + (letter > "\u2e7f") for letter in dot.word) / 2 + 1
        x = round(max(half - MARGIN, min(MARGIN - half, dot.x)), 1)
        free = (abs(x - at) > half + own or abs(dot.y - y) > LINE_HEIGHT for at, y, own in taken)
        if len(dot.word) <= LONGEST_NAMED and all(free):
            taken.append((x, dot.y, half))
            yield dot._replace(x=x)


def vectors_download(chosen: VectorSet, form: str) -> StreamingHttpResponse:
    if form not in FORMATS:
        raise Http404
    lines = vector_lines(chosen.open(), form)
    chunks = iter(lambda: b"".join(islice(lines, 500)), b"")
    extension = {"binary": "bin", "glove": "glove.txt"}.get(form, "txt")
    return download(f"{file_stem(chosen)}.{extension}", "application/octet-stream", chunks)


def norms_download(chosen: VectorSet, extension: str) -> StreamingHttpResponse:
    rows = norm_rows(chosen.open())
    return table_download(f"{file_stem(chosen)}-norms", extension, NORM_COLUMNS, rows)


def file_stem(chosen: VectorSet) -> str:
    return slugify(f"{chosen.study.slug} {chosen.name}")
