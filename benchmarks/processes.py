"""A site's processes, by id. Any of them may end at any moment."""

from contextlib import suppress

import psutil


def children(pid: int) -> list[int]:
    """The oldest first."""
    with suppress(psutil.NoSuchProcess):
        born = ((child.create_time(), child.pid) for child in psutil.Process(pid).children())
        return [child for _, child in sorted(born)]
    return []


def descendants(pid: int) -> list[int]:
    with suppress(psutil.NoSuchProcess):
        return [each.pid for each in psutil.Process(pid).children(recursive=True)]
    return []


def cpu_seconds(pid: int) -> float:
    """Of the process and all its descendants, living or ended."""
    total = 0.0
    for each in (pid, *descendants(pid)):
        with suppress(psutil.NoSuchProcess):
            total += sum(psutil.Process(each).cpu_times()[:4])
    return total
