"""Parquet. Typed values are read as the text that a CSV file would hold."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.errors import InputError
from mlcore.tables.files.blocks import Block, Format, text_array
from mlcore.tables.files.header import column_names
from mlcore.tables.files.limits import check_extent, check_size
from mlcore.tables.files.source import Source

BATCH_ROWS = 250_000


def read(source: Source) -> Iterator[Block]:
    from pyarrow.parquet import ParquetFile

    try:
        file = ParquetFile(source.stream)
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        unpacked = sum(group.total_byte_size for group in groups)
        check_size(source.name, packed=source.size, unpacked=unpacked)
        check_extent(source.name, rows=file.metadata.num_rows, columns=len(file.schema_arrow))
        # As dictionaries, repeated texts can be measured before they are spelled out.
        texts = [field.name for field in file.schema_arrow if "string" in str(field.type)]
        file = ParquetFile(source.stream, read_dictionary=texts)
        wanted = [name for name in file.schema_arrow.names if not name.startswith("__index_level_")]
        row, spelled = 1, 0
        for batch in file.iter_batches(source.max_rows or BATCH_ROWS, columns=wanted):
            spelled += sum(map(_spelled_bytes, batch.columns))
            check_size(source.name, packed=spelled, unpacked=spelled)
            cells = pa.table(list(map(_as_text, batch.columns)), column_names(batch.schema.names))
            cells.validate(full=True)
            yield Block(cells, np.arange(row, row + len(batch), dtype=np.int64))
            row += len(batch)
    except (pa.ArrowException, OSError) as error:
        raise InputError(f"{source.name} is not a readable Parquet file: {error}") from error


def _spelled_bytes(values: pa.Array) -> int:
    if pa.types.is_dictionary(values.type) and "string" in str(values.type.value_type):
        return pc.sum(pc.binary_length(values.dictionary).take(values.indices)).as_py() or 0
    return int(values.nbytes)


def _as_text(values: pa.Array) -> pa.Array:
    if pa.types.is_nested(values.type) or pa.types.is_float64(values.type):
        return text_array(values.to_pylist())
    return values.cast(pa.large_string()).fill_null("")


FORMAT = Format(lambda source: source.starts_with(b"PAR1"), read, rank=1, unit="row")
