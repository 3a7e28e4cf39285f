"""Numbers for the ids in a table of votes, under which 7 and "7" are the same id."""

from collections.abc import Iterable

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from mlcore.errors import InputError

Floats = NDArray[np.float64]
Codes = NDArray[np.intp]
Flags = NDArray[np.bool_]


def require_columns(votes: pd.DataFrame, names: Iterable[str]) -> None:
    if missing := [name for name in names if name not in votes.columns]:
        raise InputError(f"The votes have no {missing[0]!r} column.")


def as_text(ids: Iterable[object]) -> pd.Index:
    """Ids as strings. pandas turns whole numbers into floats beside a gap, so 7.0 is "7" too."""
    index = pd.Index(ids if hasattr(ids, "dtype") else list(ids), tupleize_cols=False)
    if index.dtype.kind == "f" and (index % 1 == 0).all():
        index = index.astype("int64")
    return index.astype(str)


def number(column: pd.Series) -> tuple[Codes, pd.Index]:
    """Each row's code, and the distinct ids in the order in which they first appear."""
    codes, ids = pd.factorize(column)
    if len(codes) and codes.min() < 0:
        raise InputError(f"Vote {codes.argmin() + 1} has no {column.name}.")
    if isinstance(ids, pd.CategoricalIndex):
        ids = ids.astype(ids.categories.dtype)
    if ids.dtype == object:
        merged, _ = pd.factorize(as_text(ids))
        return merged[codes], ids[np.unique(merged, return_index=True)[1]]
    return codes, ids


def extended(ids: pd.Index, more: pd.Index) -> pd.Index:
    """`ids`, followed by those of `more` that are new."""
    if not len(more):
        return ids
    text = as_text(more)
    return ids.append(more[(as_text(ids).get_indexer(text) < 0) & ~text.duplicated()])


def latest(*keys: Codes) -> Flags | slice:
    """Selects the last row of each combination of keys: a later answer corrects an earlier one."""
    if not len(keys[0]):
        return slice(None)
    combined = np.ravel_multi_index(keys, [key.max() + 1 for key in keys])
    if np.diff(np.sort(combined)).all():
        return slice(None)
    return np.asarray(~pd.Index(combined).duplicated(keep="last"))


def answered(votes: pd.DataFrame) -> pd.DataFrame:
    """The rows that hold a label."""
    require_columns(votes, ["item", "annotator", "label"])
    blank = votes["label"].isna() | (votes["label"] == "")
    return votes[~blank] if blank.any() else votes
