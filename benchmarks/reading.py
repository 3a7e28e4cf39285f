"""Time the reader and the writers on made-up tables, beside pandas.

python -m benchmarks.reading [--scale 0.1] [CASE ...]

Each measurement is a process of its own. CPU seconds leave out imports; peak memory includes them.
"""

import argparse
import importlib
import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from benchmarks.common import timed
from mlcore.writers import WRITERS

ROWS = {
    "items.csv": 100_000,
    "items.jsonl": 100_000,
    "items.parquet": 100_000,
    "items.xlsx": 100_000,
    "votes.csv": 10_000_000,
    "tags.csv": 20_000_000,
}
WRITTEN_ROWS = 300_000
ITEM_COLUMNS = {"item": str, "text": str, "source": str}
CHUNK = 500_000


def item_rows(count: int) -> Iterator[tuple[str, str, str]]:
    for n in range(count):
        text = (
            f'Visit {n}: the café was "fine", though we waited {n * 7919 % 90} minutes for a table.'
        )
        yield f"i{n}", text, f"site{n % 7}"


def long_table(kind: str, start: int, stop: int, total: int) -> Any:
    """Five votes an item, scattered through the file, or forty tags a track."""
    import numpy as np
    import pyarrow as pa
    import pyarrow.compute as pc

    def named(prefix: str, numbers: Any) -> Any:
        return pc.binary_join_element_wise(prefix, pa.array(numbers).cast(pa.string()), "")

    row, random = np.arange(start, stop), np.random.default_rng(start)
    if kind == "votes":
        turn, item = np.divmod(row, total // 5)
        annotator = named("worker", turn * 1000 + random.integers(1000, size=len(row)))
        label = named("label", random.integers(4, size=len(row)))
        return pa.table({"item": named("i", item), "annotator": annotator, "label": label})
    columns = {
        "track_id": named("TRAAAAW128F4", row // 40),
        "artist": named("The Artist ", row // 400),
        "title": named("A Song Called ", row // 40),
        "tag": named("tag ", random.zipf(1.2, len(row)) % 500_000),
        "weight": random.integers(101, size=len(row)),
    }
    return pa.table(columns)


def make(path: Path, rows: int) -> None:
    from pyarrow import csv

    with path.open("wb") as file:
        if path.stem == "items":
            file.writelines(WRITERS[path.suffix[1:]].write(ITEM_COLUMNS, item_rows(rows)))
            return
        for start in range(0, rows, CHUNK):
            options = csv.WriteOptions(include_header=not start, quoting_style="none")
            csv.write_csv(
                long_table(path.stem, start, min(rows, start + CHUNK), rows), file, options
            )


def job(who: str, path: Path, rows: int) -> Callable[[], Any]:
    if who == "writer":
        writer = WRITERS[path.name]
        return lambda: sum(map(len, writer.write(ITEM_COLUMNS, item_rows(rows))))
    if who == "moodcrowd":
        read = getattr(importlib.import_module("mlcore.tables"), f"read_{path.stem}")
        return lambda: read(path)
    import pandas as pd

    return {
        ".csv": lambda: pd.read_csv(path, dtype=str, keep_default_na=False),
        ".jsonl": lambda: pd.read_json(path, lines=True, dtype=False),
        ".parquet": lambda: pd.read_parquet(path),
        ".xlsx": lambda: pd.read_excel(path, dtype=str, engine="calamine"),
    }[path.suffix]


def measure(who: str, path: Path, rows: int) -> None:
    work = job(who, path, rows)
    with timed() as timing:
        work()
    # Unlike getrusage, this does not count the parent's memory at the time of the fork.
    peak = re.findall(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[0]
    print(
        f"{path.name:<14}{rows:>12,} rows  {who:<10}{timing.cpu:7.2f} CPU s{int(peak) >> 10:6} MB"
    )


def in_a_process(who: str, path: Path, rows: int) -> None:
    arguments = json.dumps([who, str(path), rows])
    subprocess.run([sys.executable, "-m", "benchmarks.reading", "--one", arguments], check=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", help=f"any of {', '.join(ROWS)}, writers")
    parser.add_argument("--scale", type=float, default=1)
    parser.add_argument("--no-peer", action="store_true")
    parser.add_argument("--one", type=json.loads, help=argparse.SUPPRESS)
    options = parser.parse_args()
    if options.one:
        who, path, rows = options.one
        return measure(who, Path(path), rows)
    for case in options.cases or [*ROWS, "writers"]:
        if case == "writers":
            for name in WRITERS.names:
                in_a_process("writer", Path(name), int(WRITTEN_ROWS * options.scale))
            continue
        with tempfile.TemporaryDirectory() as folder:
            path, rows = Path(folder, case), int(ROWS[case] * options.scale)
            make(path, rows)
            for who in ["moodcrowd"] if options.no_peer else ["moodcrowd", "pandas"]:
                in_a_process(who, path, rows)
    return None


if __name__ == "__main__":
    main()
