"""What every benchmark needs: the public data, and a clock."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

DATA = Path(os.environ.get("MOODCROWD_TEST_DATA", Path(__file__).parents[2] / "shared" / "data"))


@dataclass
class Timing:
    cpu: float = 0.0
    wall: float = 0.0


@contextmanager
def timed() -> Iterator[Timing]:
    """Seconds spent in the block. CPU time includes child processes that ended in it."""
    timing = Timing()
    cpu, wall = sum(os.times()[:4]), time.perf_counter()
    yield timing
    timing.cpu, timing.wall = sum(os.times()[:4]) - cpu, time.perf_counter() - wall
