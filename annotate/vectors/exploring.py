"""Looking into a set, and taking it away. Only the requests that do so import this, and NumPy."""

from collections.abc import Iterator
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
REACH, LETTER_WIDTH, LINE_HEIGHT, MARGIN = 76, 2.9, 6, 84
MOST_NAMED, LONGEST_NAMED, LISTED = 90, 16, 8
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


def drawn_map(chosen: VectorSet, top: int, marked: list[str]) -> dict[str, Any]:
    """The commonest words and the `marked` ones, around the mean of the rated words."""
    vectors = chosen.open()
    emotions = vectors.known_emotions()
    rated = emotions.values[emotions.rated]
    centre = rated.mean(axis=0)
    (valence, arousal), (wide, high) = centre.tolist(), abs(rated - centre).max(axis=0).tolist()
    special = {point.word: point for point in emotion_map(vectors, marked)}
    dots = [
        Dot(
            word,
            round(REACH * (point.valence - valence) / wide, 1),
            round(REACH * (arousal - point.arousal) / high, 1),
            point.rated,
            word in special,
        )
        for word, point in ({p.word: p for p in emotion_map(vectors, top=top)} | special).items()
    ]
    order = {word: place for place, word in enumerate(special)}
    dots.sort(key=lambda dot: (order.get(dot.word, len(order)), -(dot.x**2) - dot.y**2))
    corners = {
        mood: sorted(
            (dot for dot in dots if dot.x * v > 0 and dot.y * a < 0),
            key=lambda dot: -abs(dot.x * dot.y),
        )[:LISTED]
        for mood, (v, a) in QUADRANTS.items()
    }
    names = list(islice(with_room(dots), MOST_NAMED))
    return {"dots": dots, "names": names, "corners": corners, "valence": valence}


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
