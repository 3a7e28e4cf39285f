"""Turning a column of text into what its role holds. A bad cell is named by its line."""

import unicodedata
from collections.abc import Callable
from typing import Any

import numpy as np
import orjson
import pandas as pd

from mlcore.tables.numbers import NUMBER, BadCellError, parse_integers, parse_numbers, parse_times
from mlcore.tables.shapes import Holds
from mlcore.tables.table import STRING, Table

Convert = Callable[[pd.Series], pd.Series]


def convert(table: Table, cells: pd.Series, holds: Holds) -> pd.Series:
    """Each distinct cell is converted once."""
    if holds == "text":
        return cells
    categorical = isinstance(cells.dtype, pd.CategoricalDtype)
    codes, found = (cells.array.codes, cells.cat.categories) if categorical else cells.factorize()
    distinct = pd.Series(found, dtype=STRING)
    try:
        if holds == "label":
            values = unify_labels(distinct, np.bincount(codes, minlength=len(distinct)))
        else:
            values = CONVERTERS[holds](distinct)
    except BadCellError as bad:
        line = cells.index[(codes == bad.position).argmax()]
        cause = f"{cells.name} {distinct[bad.position][:60]!r} {bad.cause}"
        raise table.error(line, cause) from None
    if values.dtype == STRING and values.equals(distinct):
        return cells
    if categorical and values.dtype == STRING:
        merged, categories = values.factorize()
        taken = pd.Categorical.from_codes(merged.astype(np.int32)[codes], categories)
    else:
        taken = values.array.take(codes)
    return pd.Series(taken, index=cells.index, name=cells.name, copy=False)


def tidy_ids(ids: pd.Series) -> pd.Series:
    ids = ids.str.strip()
    if not ids.str.isascii().all():
        ids = ids.str.normalize("NFC")
    # A whole column of `12.0` is a column of integers that passed through floats.
    if ids[:1].str.endswith(".0").all() and ids.str.fullmatch(r"\d+\.0").all():
        return ids.str.removesuffix(".0")
    return ids


def label_key(label: str) -> str:
    """What `Yes`, `yes` and `yes ` have in common."""
    return " ".join(unicodedata.normalize("NFKC", label).casefold().split())


def unify_labels(labels: pd.Series, counts: Any) -> pd.Series:
    """Spell each label in its most frequent way, whatever the order of the rows."""
    labels = labels.str.strip().str.normalize("NFC")
    if labels.str.fullmatch(f"(?:{NUMBER})?").all():
        labels = labels.str.replace(r"\.0+$", "", regex=True)
    uses = pd.Series(counts).groupby(labels).sum().to_dict()
    keys = {label: label_key(label) for label in uses}
    spelling = {keys[label]: label for label in sorted(uses, key=lambda one: (uses[one], one))}
    return pd.Series([spelling[keys[label]] for label in labels.tolist()], dtype=STRING)


def parse_json(cell: str) -> Any:
    """The list or object that a cell spells, or None."""
    try:
        return orjson.loads(cell) if cell.lstrip()[:1] in ("[", "{") else None
    except orjson.JSONDecodeError:
        return None


def is_span(span: Any) -> bool:
    return (
        isinstance(span, list)
        and len(span) >= 2
        and type(span[0]) is type(span[1]) is int
        and 0 <= span[0] < span[1]
    )


def parse_spans(cells: pd.Series) -> pd.Series:
    parsed = []
    for position, cell in enumerate(cells.tolist()):
        spans = parse_json(cell) if cell.strip() else []
        if not isinstance(spans, list) or not all(map(is_span, spans)):
            raise BadCellError(position, "is not a JSON list of [start, end] with start < end")
        parsed.append([span[:2] for span in spans])
    return pd.Series(parsed, dtype=object)


CONVERTERS: dict[Holds, Convert] = {
    "id": tidy_ids,
    "number": parse_numbers,
    "integer": parse_integers,
    "time": parse_times,
    "spans": parse_spans,
}
