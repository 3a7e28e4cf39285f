"""Plain text: a text a line, with no header."""

from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from mlcore.errors import InputError
from mlcore.tables.files.blocks import LINE_END, Block, Format, count_lines, without_empty_rows
from mlcore.tables.files.dialect import sniff
from mlcore.tables.files.source import Source

NEVER_PROSE = {".xlsx", ".xls", ".ods", ".parquet", ".zip", ".pdf", ".doc", ".docx", ".rtf"}


def claims(source: Source) -> bool:
    if source.suffix in (".csv", ".tsv"):
        return False
    # Spreadsheets save tables as .txt too, and a pipe has no name to go by.
    dialect = sniff(source)
    if dialect.header_line == 1 and dialect.roles_named * 3 >= len(dialect.header) * 2:
        return False
    if len(dialect.header) == 1:
        return True
    names_only = all(len(name.split()) <= 3 for name in dialect.header)
    expected = dialect.roles_named > 1 or dialect.separator == "\t" or source.suffix != ".txt"
    # MTurk's rows are shorter than its header, which no line of prose resembles.
    regular = dialect.regularity >= 0.9 or len(dialect.header) > 20
    return not (names_only and expected and regular)


def read(source: Source) -> Iterator[Block]:
    # Any bytes pass for lines of text, such as the error page that a failed download leaves.
    if source.suffix in NEVER_PROSE:
        raise InputError(
            f"{source.name} holds no table that can be read. Save it again as CSV or xlsx or, if "
            "it has a text a line, as .txt."
        )
    text = source.whole_text()
    source.check_density(count_lines(text))
    texts = pc.split_pattern_regex(pa.array([text], pa.large_string()), LINE_END).flatten()
    lines = np.arange(1, len(texts) + 1, dtype=np.int64)
    yield without_empty_rows(Block(pa.table({"text": texts}), lines))


FORMAT = Format(claims, read, rank=8)
