"""What a layout is asked for, and the crowd's work as it gives it back: still as text cells."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from mlcore.errors import InputError
from mlcore.registry import Registry
from mlcore.tables.columns.roles import Columns
from mlcore.tables.columns.shaping import free_name
from mlcore.tables.files.blocks import text_array
from mlcore.tables.table import STRING, Table

VOTE_COLUMNS = ("item", "annotator", "seconds")


@dataclass(frozen=True)
class Request:
    """`questions` has the study's names, each with its kind if known."""

    columns: Columns
    questions: Mapping[str, str | None] = field(default_factory=dict)
    votes_expected: bool = False


@dataclass
class Work:
    items: pd.DataFrame
    """`item` and what annotators were shown. An item's row may repeat."""
    votes: pd.DataFrame
    """`item`, `annotator`, `seconds` if known, a column a question, and any others."""
    questions: dict[str, str | None]
    """The columns of `votes` that hold answers, with their kind where the file says it."""
    roles: dict[str, str]
    """The file's column for each role that the layout settled."""
    gold: pd.DataFrame | None = None
    """`item`, and the right answer in a column a question."""


@dataclass(frozen=True)
class Layout:
    """`claims` is asked in order of `rank`. A tool's export is known by the tool's own columns."""

    claims: Callable[[Table, Request], bool]
    read: Callable[[Table, Request], Work]
    rank: int
    is_tool: bool = True


LAYOUTS = Registry[Layout]("mlcore.tables.votes.layouts", attribute="LAYOUT", noun="layout")


def layout_of(table: Table, request: Request, *, tools_only: bool = False) -> str | None:
    ranked = sorted(LAYOUTS.names, key=lambda name: LAYOUTS[name].rank)
    ranked = [name for name in ranked if LAYOUTS[name].is_tool or not tools_only]
    return next((name for name in ranked if LAYOUTS[name].claims(table, request)), None)


def question_name(name: str) -> str:
    return free_name(name, VOTE_COLUMNS)


def with_ids(ids: pd.Series, inputs: pd.DataFrame) -> pd.DataFrame:
    """A tool's item ids beside the user's own columns."""
    items = inputs.rename(columns={"item": free_name("item", list(inputs.columns))})
    items.insert(0, "item", ids.array)
    return items


def frame_of(records: Sequence[Mapping[str, Any]], lines: Sequence[int]) -> pd.DataFrame:
    """Records as text cells. Where no list in a column has two choices, each is its one choice."""
    columns = {}
    for key in dict.fromkeys(key for record in records for key in record):
        values = [record.get(key) for record in records]
        picks = [value for value in values if value is not None]
        if any(picks) and all(_is_one_pick(value) for value in picks):
            values = [value[0] if value else None for value in values]
        columns[key] = pd.array(text_array(values), dtype=STRING)
    return pd.DataFrame(columns, index=pd.Index(lines, dtype="int64"))


def _is_one_pick(value: Any) -> bool:
    return isinstance(value, list) and len(value) <= 1 and all(type(v) is str for v in value)


def malformed(table: Table, line: int, what: str, error: Exception) -> InputError:
    detail = f"it lacks {error}" if isinstance(error, KeyError) else "a field has the wrong type"
    return table.error(line, f"not {what}: {detail}")


SHAPE_ERRORS = (KeyError, TypeError, AttributeError, IndexError, ValueError)
"""What walking a JSON value of an unexpected shape raises."""
