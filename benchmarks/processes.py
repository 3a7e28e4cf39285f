"""Processes as Linux shows them in /proc."""

import os
from pathlib import Path


def stat(pid: int) -> list[str]:
    """The fields of `/proc/PID/stat`, from the third."""
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def children(pid: int) -> list[int]:
    try:
        listed = Path(f"/proc/{pid}/task/{pid}/children").read_text()
    except OSError:
        return []
    return [int(child) for child in listed.split()]


def descendants(pid: int) -> list[int]:
    return [each for child in children(pid) for each in (child, *descendants(child))]


def cpu_seconds(pid: int) -> float:
    """Of the process and all its descendants, living or ended."""
    try:
        own = sum(map(int, stat(pid)[11:15])) / os.sysconf("SC_CLK_TCK")
    except OSError:
        return 0
    return own + sum(map(cpu_seconds, children(pid)))
