"""Locks that end with their process, which is how a dead worker is told from a slow one."""

import hashlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from django.conf import settings
from django.db import Error
from filelock import FileLock, Timeout

from moodcrowd.database import fetch_one, on_postgresql


@contextmanager
def try_lock(name: str) -> Iterator[bool]:
    """Yield whether this process got the lock. It never waits."""
    number = int.from_bytes(hashlib.sha256(name.encode()).digest()[:8], signed=True)
    with ExitStack() as stack:
        if on_postgresql():
            (held,) = fetch_one("SELECT pg_try_advisory_lock(%s)", [number])
            if held:
                stack.callback(release_advisory_lock, number)
        else:
            held = False
            with suppress(Timeout):
                stack.enter_context(FileLock(settings.HOME / "locks" / str(number), blocking=False))
                held = True
        yield held


def release_advisory_lock(number: int) -> None:
    with suppress(Error):  # A lost connection has released it already.
        fetch_one("SELECT pg_advisory_unlock(%s)", [number])
