"""Every address of the site, with real objects in it."""

import re
from contextlib import contextmanager
from typing import NamedTuple

from django.db import transaction
from django.urls import URLResolver, get_resolver

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE")
PART = re.compile(r"<(?:\w+:)?(\w+)>")


class Route(NamedTuple):
    pattern: str
    is_page: bool
    methods: tuple[str, ...]
    """Those that a REST view has. A page may take any."""

    @property
    def name(self):
        """As in `api/S/items/#/`, where S is a study."""
        short = self.pattern.replace("studies/<slug:slug>", "S").replace("api/v1", "api")
        return PART.sub("#", short)

    @property
    def schema_path(self):
        return "/" + PART.sub(r"{\1}", self.pattern).replace("{pk}", "{id}")

    def address(self, ids):
        def real(part):
            before = self.pattern[: part.start()].rstrip("/").rpartition("/")[2]
            known = [key for key in (part[1], before) if key in ids]
            assert known, f"Give the world something to put in {part[0]} of {self.pattern}"
            # A question's number is not a version's.
            return str(ids["questions" if before == "questions" else known[0]])

        return "/" + PART.sub(real, self.pattern)


def routes(patterns=None, prefix=""):
    for entry in get_resolver().url_patterns if patterns is None else patterns:
        if isinstance(entry, URLResolver):
            yield from routes(entry.url_patterns, prefix + str(entry.pattern))
        else:
            view = getattr(entry.callback, "cls", None)
            methods = [name for name in METHODS if view is None or hasattr(view, name.lower())]
            yield Route(prefix + str(entry.pattern), view is None, tuple(methods))


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def call(client, method, address, **options):
    """The reply, with its whole body as `sent`. What the call changed is undone."""
    with undone():
        reply = client.generic(method, address, **options)
        reply.sent = reply.getvalue()
    return reply
