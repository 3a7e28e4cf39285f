"""As many different texts as are wanted, with the words of real reviews."""

import csv
import gzip
import random
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Any

from benchmarks.common import DATA

SENTENCE = re.compile(r"[^.!?。！？<>]{30,200}[.!?。！？]")


def public_rows(path: Path) -> Iterator[dict[str, str]]:
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt", newline="") as file:
        yield from csv.DictReader(file)


@cache
def sentences(name: str) -> list[tuple[str, str]]:
    """Each with the label of its review. The rows are spaced out, as some sets are sorted."""
    rows = islice(public_rows(next((DATA / "text" / name).glob("*.csv*"))), 0, None, 5)
    return [(s.strip(), row["label"]) for row in rows for s in SENTENCE.findall(row["text"])]


def labelled_texts(count: int, *, chinese: float = 0) -> Iterator[tuple[str, str]]:
    """Each text is the first half of one sentence and the second half of another."""
    rng = random.Random(1)
    for _ in range(count):
        in_chinese = rng.random() < chinese
        pool, space = (sentences("chnsenticorp"), "") if in_chinese else (sentences("imdb"), " ")
        first = rng.randrange(len(pool))
        second = min(first + rng.randrange(100), len(pool) - 1)
        head, tail = (pool[n][0].split() if space else list(pool[n][0]) for n in (first, second))
        yield space.join([*head[: len(head) // 2], *tail[len(tail) // 2 :]]), pool[first][1]


def write_csv(path: Path, header: str, rows: Iterable[Sequence[Any]]) -> Path:
    with path.open("w", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(header.split(","))
        writer.writerows(rows)
    return path
