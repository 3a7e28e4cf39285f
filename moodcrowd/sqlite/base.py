"""Django finds a backend by this file's name.

SQLite's own waiters sleep for up to 100 ms between tries, so under load the database lies idle
while some of them starve. A waiter on a file lock is woken the moment that it is free.
"""

import fcntl
from functools import cached_property
from pathlib import Path
from typing import IO, Any

from django.db.backends.sqlite3 import base

WRITES = ("BEGIN IMMEDIATE", "INSERT", "UPDATE", "DELETE")


class DatabaseWrapper(base.DatabaseWrapper):
    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.execute_wrappers.append(self.in_turn)

    @cached_property
    def turnstile(self) -> IO[bytes]:
        return Path(f"{self.settings_dict['NAME']}-turn").open("ab", buffering=0)

    def in_turn(self, execute: Any, sql: str, *arguments: Any) -> Any:
        if self.connection.in_transaction or not sql.lstrip().startswith(WRITES):
            return execute(sql, *arguments)
        fcntl.flock(self.turnstile, fcntl.LOCK_EX)
        try:
            return execute(sql, *arguments)
        finally:
            self.end_turn()

    def end_turn(self) -> None:
        if "turnstile" in self.__dict__ and not self.connection.in_transaction:
            fcntl.flock(self.turnstile, fcntl.LOCK_UN)

    def commit(self) -> None:
        try:
            super().commit()
        finally:
            self.end_turn()

    def rollback(self) -> None:
        try:
            super().rollback()
        finally:
            self.end_turn()

    def close(self) -> None:
        try:
            super().close()
        finally:
            if turnstile := self.__dict__.pop("turnstile", None):
                turnstile.close()
