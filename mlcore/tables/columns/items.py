"""A table of items: one row an id, each with a text or audio."""

import pandas as pd

from mlcore.tables.columns.roles import Columns, match_roles
from mlcore.tables.columns.shaping import (
    apply_roles,
    content_ids,
    numbered_repeats,
    obvious_column,
    require_values,
)
from mlcore.tables.shapes import ITEMS
from mlcore.tables.table import Table

RESULTS = ("label", "confidence", "tie", "votes")


def item_roles(table: Table, columns: Columns) -> dict[str, str]:
    found = match_roles(table.names, ITEMS.roles, columns, table.file)
    is_answer_key = set(table.names) == {found.get("item"), found.get("truth")}
    if not (found.keys() & {"text", "audio"} or is_answer_key):
        spare = [name for name in table.names if name not in found.values()]
        found["text"] = obvious_column(table, "text", spare)
    return found


def without_results(table: Table, found: Columns) -> Table:
    """In our own export of labels, the consensus is the old study's, and no part of the items."""
    names = set(table.names)
    if not names >= {"item", *RESULTS}:
        return table
    results = {*RESULTS, "decided_by"} | {f"{name}_decided_by" for name in names}
    for name in names:
        further = {name, f"{name}_confidence", f"{name}_tie"}
        soft = {name, f"votes_{name.removeprefix('p_')}"} if name.startswith("p_") else set()
        results.update(*(group for group in (further, soft) if group <= names))
    unwanted = [name for name in table.names if name in results and name not in found.values()]
    table.notes.append(
        f"Left out results that are worked out from votes: {', '.join(unwanted[:20])}. "
        "Import the votes too, to get them again."
    )
    return table.holding(table.frame.drop(columns=unwanted))


def shape_items(table: Table, found: Columns) -> pd.DataFrame:
    items = apply_roles(table, ITEMS.roles, found)
    if shown := [items[role] for role in ("text", "audio") if role in found]:
        content = sum(shown[1:], shown[0])
        require_values(table, content.str.strip(), "text" if "text" in found else "audio")
        if "item" not in found:
            items.insert(0, "item", numbered_repeats(content_ids(content)))
    require_values(table, items["item"], "item")
    if items["item"].is_unique:
        return items
    items = table.leave_out(items, items.duplicated(), "repeating an earlier row")
    refuse_repeated_ids(table, items)
    return items


def refuse_repeated_ids(table: Table, items: pd.DataFrame) -> None:
    repeated = items["item"].duplicated().to_numpy()
    if repeated.any():
        item = items["item"].iloc[repeated.argmax()]
        first = (items["item"] == item).idxmax()
        cause = f"the item {item[:60]!r} is also at {table.unit} {first}, with other content"
        raise table.error(items.index[repeated.argmax()], cause)
