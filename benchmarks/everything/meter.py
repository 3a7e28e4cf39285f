"""CPU time and memory of other processes, as Linux shows them."""

import os
import re
import subprocess
import sys
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from django.db import connection

HEAVY = ("numpy", "pandas", "pyarrow", "scipy", "sklearn", "onnxruntime", "torch")
# The peak that `wait4` gives would count the memory of the process that started the command.
WITH_STATUS = (
    "import atexit, sys; from moodcrowd.cli import main; "
    "atexit.register(lambda: sys.stderr.write(open('/proc/self/status').read())); sys.exit(main())"
)


class Cost(NamedTuple):
    kind: str
    """`GET` and the other methods of a request, `job` or `command`."""
    name: str
    seconds: float
    megabytes: int
    remark: str = ""


def cpu_clocks(pids: Iterable[int]) -> dict[int, float]:
    """Seconds so far, of `pids` and of PostgreSQL's processes for this database."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT pid FROM pg_stat_activity "
                "WHERE datname = current_database() AND backend_type = 'client backend' "
                "AND pid <> pg_backend_pid()"
            )
            pids = [*pids, *(pid for (pid,) in cursor)]
    clocks = {}
    for pid in pids:
        with suppress(OSError):  # It has ended.
            clocks[pid] = cpu_clock(pid)
    return clocks


def cpu_clock(pid: int) -> float:
    """The id is that of `clock_getcpuclockid`. Its ticks are finer than those in /proc."""
    return time.clock_gettime(~pid << 3 | 2)


def spent(before: dict[int, float], after: dict[int, float]) -> float:
    return sum(now - before.get(pid, 0) for pid, now in after.items())


def forget_peak(pid: int) -> None:
    Path(f"/proc/{pid}/clear_refs").write_text("5")


def peak_megabytes(pid: int) -> int:
    return peak_in(Path(f"/proc/{pid}/status").read_text())


def peak_in(status: str) -> int:
    return int(re.findall(r"VmHWM:\s*(\d+)", status)[0]) // 1024


def heavy_libraries(pid: int) -> list[str]:
    mapped = Path(f"/proc/{pid}/maps").read_text()
    return [name for name in HEAVY if f"/{name}/" in mapped]


def command_cost(line: str, folder: Path, environment: Mapping[str, str]) -> Cost:
    command, before = [sys.executable, "-c", WITH_STATUS, *line.split()], sum(os.times()[2:4])
    ended = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    failure = ended.stderr.partition("Name:")[0].strip()[-200:] if ended.returncode else ""
    return Cost("command", line, sum(os.times()[2:4]) - before, peak_in(ended.stderr), failure)
