"""Giving a table its shape: the contract's column names, and checked values."""

from collections.abc import Mapping, Sequence
from hashlib import blake2b

import pandas as pd

from mlcore.tables.columns.cells import convert
from mlcore.tables.columns.roles import Columns, match_roles, missing_column
from mlcore.tables.shapes import Role, Shape
from mlcore.tables.table import STRING, Table


def find_roles(table: Table, shape: Shape, columns: Columns) -> dict[str, str]:
    found = match_roles(table.names, shape.roles, columns, table.file)
    for role in shape.roles:
        if role.required and role.name not in found:
            spare = [name for name in table.names if name not in found.values()]
            found[role.name] = obvious_column(table, role.name, spare)
    return found


def obvious_column(table: Table, role: str, spare: Sequence[str]) -> str:
    """The only column that could be the text, or the label. Anything else is for the user."""
    sample = table.frame.iloc[:1000]
    fitting = []
    # A sentence where the name should be is the first row of a file with no header.
    if not any(len(name.split()) > 3 for name in spare):
        if role == "text":
            fitting = [name for name in spare if is_prose(sample[name])]
        elif role == "label" and len(spare) == 1:
            cells = sample[spare[0]]
            repeats = cells.nunique() <= max(2, len(cells) // 2)
            fitting = list(spare) if repeats and not (cells == spare[0]).any() else []
    if len(fitting) != 1:
        raise missing_column(role, spare, table.file)
    table.notes.append(f"Took the column {fitting[0]!r} as the {role}.")
    return fitting[0]


def is_prose(cells: pd.Series) -> bool:
    cells = cells.iloc[:1000].astype(STRING)
    wordy = cells.str.contains(r"\pL\PL* \S+ \S|\p{Han}{5}") & ~cells.str.match(r"[\[{]")
    return bool(wordy.mean() >= 0.5)


def apply_roles(table: Table, roles: Sequence[Role], found: Mapping[str, str]) -> pd.DataFrame:
    """The roles' columns, converted, and then the other columns as they are."""
    shaped = {}
    for role in roles:
        if role.name in found:
            cells = convert(table, table.frame[found[role.name]], role.holds)
            if role.required and not role.blank:
                require_values(table, cells, role.name)
            shaped[role.name] = cells
    for name in table.names:
        if name not in found.values():
            shaped[free_name(name, [*shaped, *(role.name for role in roles)])] = table.frame[name]
    return side_by_side(shaped, table.frame.index)


def side_by_side(columns: Mapping[str, pd.Series], index: pd.Index) -> pd.DataFrame:
    return pd.DataFrame({name: cells.array for name, cells in columns.items()}, index, copy=False)


def free_name(name: str, taken: Sequence[str]) -> str:
    while name in taken:
        name = f"original_{name}"
    return name


def require_values(table: Table, cells: pd.Series, role: str) -> None:
    empty = cells.isna() if pd.api.types.is_numeric_dtype(cells) else cells == ""
    if empty.any():
        raise table.error(empty.idxmax(), f"the {role} is empty")


def content_ids(contents: pd.Series, *, readable: bool = False) -> pd.Series:
    """Ids for a file that has none: the text itself, or a hash that is the same in any file."""
    if readable:
        return contents
    digests = [blake2b(text.encode(), digest_size=6).hexdigest() for text in contents.tolist()]
    return pd.Series(digests, index=contents.index, dtype=STRING).where(contents != "", "")


def numbered_repeats(ids: pd.Series) -> pd.Series:
    """`a, b, a` becomes `a, b, a-2`."""
    if ids.is_unique:
        return ids
    copy = ids.groupby(ids, sort=False).cumcount() + 1
    return ids.where((copy == 1) | (ids == ""), ids + "-" + copy.astype(STRING))
