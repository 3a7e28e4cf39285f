"""Finding the row of column names under whatever people put above it."""

from collections import Counter
from collections.abc import Mapping, Sequence

from mlcore.tables.columns.roles import name_key

SEARCHED_ROWS = 50
Rows = Sequence[Sequence[str]]


def roles_named(row: Sequence[str], known: Mapping[str, str]) -> int:
    return len({known.get(name_key(cell)) for cell in row if len(cell) < 200} - {None})


def filled(row: Sequence[str]) -> int:
    return sum(1 for cell in row if cell.strip())


def find_header(rows: Rows, known: Mapping[str, str]) -> int:
    """The header's position: the row that names most roles, else the first that fills the table."""
    rows = rows[:SEARCHED_ROWS]
    widths = [filled(row) for row in rows]
    named = [roles_named(row, known) for row in rows]
    best = named.index(max(named))
    usual = max(Counter(filter(None, widths)).items(), key=lambda pair: pair[::-1])[0]

    def is_title(position: int) -> bool:
        set_apart = 0 in widths[position : position + 8]
        return widths[position] * 2 <= usual or (set_apart and widths[position] < usual)

    first_full = next(position for position in range(len(rows)) if not is_title(position))
    # One familiar word further down is a value, unless only titles stand above it.
    titles_above = best <= first_full or (widths[best - 1] == 0 and not any(named[:best]))
    return best if named[best] > 1 or (named[best] and titles_above) else first_full


def column_names(header: Sequence[str]) -> list[str]:
    """Trimmed and distinct. A column with no name is called by its position."""
    names: dict[str, None] = {}
    for position, cell in enumerate(header, 1):
        name = stem = cell.strip() or unnamed(position)
        copy = 1
        while name in names:
            copy += 1
            name = f"{stem} ({copy})"
        names[name] = None
    return list(names)


def unnamed(position: int) -> str:
    return f"column {position}"
