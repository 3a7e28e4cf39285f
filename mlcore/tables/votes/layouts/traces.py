"""Valence and arousal over time: a row for each moment of an annotator's trace on an item."""

from collections import defaultdict

from mlcore.tables.columns.roles import match_roles
from mlcore.tables.columns.shaping import apply_roles
from mlcore.tables.shapes import ANNOTATOR, ITEM, Role
from mlcore.tables.table import Table
from mlcore.tables.votes.work import Layout, Request, Work, frame_of

MOMENT = (
    Role("second", ("t", "media_time"), "number"),
    Role("valence", holds="number"),
    Role("arousal", holds="number"),
)
ROLES = (ITEM, ANNOTATOR, *MOMENT)


def claims(table: Table, request: Request) -> bool:
    if len(match_roles(table.names, MOMENT, request.columns, table.file)) < len(MOMENT):
        return False
    return len(match_roles(table.names, ROLES, request.columns, table.file)) == len(ROLES)


def read(table: Table, request: Request) -> Work:
    found = match_roles(table.names, ROLES, request.columns, table.file)
    frame = apply_roles(table, ROLES, found)
    traces = defaultdict(list)
    lines: dict[tuple[str, str], int] = {}
    columns = (frame[role.name].tolist() for role in ROLES)
    for line, item, annotator, *moment in zip(frame.index, *columns, strict=True):
        traces[item, annotator].append(moment)
        lines.setdefault((item, annotator), line)
    records = [
        {"item": item, "annotator": annotator, "trace": sorted(moments)}
        for (item, annotator), moments in traces.items()
    ]
    votes = frame_of(records, list(lines.values()))
    return Work(votes[["item"]], votes, {"trace": "trace"}, found)


LAYOUT = Layout(claims, read, rank=7, is_tool=False)
