"""What the reader refuses. Each limit sits well above real use."""

from mlcore.errors import InputError

MEGABYTE = 1 << 20
MAX_UNPACKED_BYTES = 4096 * MEGABYTE
# JSON, workbooks and zips are parsed whole, at several times their size in memory.
MAX_DOCUMENT_BYTES = 1024 * MEGABYTE
MAX_COMPRESSION_RATIO = 300
RATIO_APPLIES_FROM_BYTES = 32 * MEGABYTE
MAX_JSON_DEPTH = 32
MAX_CELL_CHARACTERS = 1_000_000
MAX_COLUMNS = 5000
# Sparse sheets, records and Parquet runs are far larger as a table than as a file.
MAX_CELLS = 200_000_000
MAX_SHEET_CELLS = 20_000_000


def check_size(file: str, *, packed: int, unpacked: int, most: int = MAX_UNPACKED_BYTES) -> None:
    if unpacked > most:
        raise InputError(f"{file} holds more than the limit of {most // MEGABYTE:,} MB: split it.")
    if unpacked > max(RATIO_APPLIES_FROM_BYTES, packed * MAX_COMPRESSION_RATIO):
        raise InputError(
            f"{file} unpacks to more than the limit of {MAX_COMPRESSION_RATIO} times its size."
        )


def check_extent(file: str, *, rows: int, columns: int, most: int = MAX_CELLS) -> None:
    if columns > MAX_COLUMNS:
        raise InputError(f"{file} has {columns:,} columns; the limit is {MAX_COLUMNS:,}.")
    if rows * columns > most:
        raise InputError(f"{file} has more than the limit of {most:,} cells: split it.")
