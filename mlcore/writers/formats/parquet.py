"""Parquet.

Lists and objects are JSON text, as in CSV, unless their column's type says what they hold:
`list[str]`, or a list of named tuples.
"""

from collections.abc import Iterator

from mlcore.writers import ColumnTypes, Rows, Writer


def write(columns: ColumnTypes, rows: Rows) -> Iterator[bytes]:
    from mlcore.writers.arrow import as_parquet

    return as_parquet(columns, rows)


WRITER = Writer("application/vnd.apache.parquet", write, is_heavy=True)
