"""What every page, REST call, job and command costs, at a usual size and at ten times it.

Runs on SQLite, or with DATABASE_URL on a PostgreSQL of this machine. It needs Linux.
Each measurement goes to standard error as it is made, and the tables to standard output.
"""

import argparse
import multiprocessing
import os
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from unittest.mock import patch

from benchmarks.everything.meter import Cost
from benchmarks.everything.running import USUAL, measure
from benchmarks.everything.table import markdown
from benchmarks.site import scratch_database

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
"""Idle threads of these libraries spin, which would count as work."""


def on_new_site(part: str, size: int, only: str) -> list[Cost]:
    with (
        tempfile.TemporaryDirectory() as home,
        scratch_database() as database,
        patch.dict(os.environ, database | ONE_THREAD),
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
    ):
        return pool.submit(measure, part, size, Path(home), only).result()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--part", action="append", choices=USUAL, help="default: all but large_study"
    )
    parser.add_argument("--size", type=int, help="in place of the part's usual one")
    parser.add_argument("--only", default="", help="a pattern for the addresses and commands")
    options = parser.parse_args()
    for part in options.part or [part for part in USUAL if part != "large_study"]:
        usual, unit = USUAL[part]
        sizes = [(options.size or usual) * times for times in (1, 10)]
        costs = [on_new_site(part, size, options.only) for size in sizes]
        print(markdown(part, [f"{size:,} {unit}" for size in sizes], *costs), flush=True)


if __name__ == "__main__":
    main()
