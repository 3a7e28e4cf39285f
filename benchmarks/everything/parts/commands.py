"""Each command's start, and its work on the files of the other parts."""

from benchmarks.everything.bench import Bench
from benchmarks.everything.parts import music, products, study
from benchmarks.everything.texts import labelled_texts, write_csv
from moodcrowd.cli import COMMANDS

LINES = [
    "aggregate votes.csv",
    "aggregate votes.csv --items items.csv",
    "agreement votes.csv --items items.csv",
    "lexicon votes.csv --items items.csv",
    "replay votes.csv --budget 2",
    "train labelled.csv --out model",
    "predict model items.csv",
    "vectors train labelled.csv --out plain.txt",
    "vectors emotion plain.txt --norms norms.csv.gz --out emotion.txt",
    "aspects reviews.csv",
    "moods tags.csv --estimate",
    "affect lyrics.csv --norms norms.csv.gz",
    "recommend plays.csv --model item-knn",
]


def fill(bench: Bench, size: int) -> None:
    study.write_files(bench.home, size)
    music.write_files(bench.home, size)
    products.write_reviews(bench.home, size // 4)
    write_csv(bench.home / "labelled.csv", "text,label", labelled_texts(size))
    (bench.home / "norms.csv.gz").symlink_to(music.NORMS)


def visit(bench: Bench) -> None:
    for line in (*(f"{name} --help" for name in COMMANDS.names), *LINES):
        bench.run(line)
