"""A row for each item, with a column for each annotator."""

import re

import numpy as np
import pandas as pd

from mlcore.tables.columns.cells import label_key
from mlcore.tables.columns.numbers import MISSING, NUMBER
from mlcore.tables.columns.roles import chosen_column, match_roles, name_key
from mlcore.tables.columns.shaping import content_ids, is_prose, numbered_repeats
from mlcore.tables.shapes import ITEMS, LABEL
from mlcore.tables.table import STRING, Table
from mlcore.tables.votes.work import Layout, Request, Work, with_ids

_RATER = re.compile(
    r"(annotator|ann|rater|coder|worker|judge|labell?er|participant|reviewer|expert|user"
    r"|label|vote|rating|a|r|w)[ _#.-]*\d+|\d{1,3}(\.0)?|\d(\.\d+)?E\+0[01]"
    r"|(annotator|rater|coder|worker|judge|labell?er)[ _#.-]+(?!id$|count$)\w+",
    re.IGNORECASE,
)
_SUMMARY = re.compile(
    r"\b(mean|median|avg|average|majority|consensus|final|total|sum|std|sd|variance|agreement"
    r"|confidence|count|votes|tie|split|notes?|comments?|predicted|prediction|model)\b",
    re.IGNORECASE,
)
_SUMMARY_ROW = "(grand )?totals?:?|sum|mean|average"
MOST_LABELS = 50
_FLAGS = {"true", "false", "yes", "no", "y", "n"}


def _raters(table: Table, request: Request) -> list[str]:
    if listed := request.columns.get("annotators"):
        names = [name.strip() for name in listed.split(",")]
        return [chosen_column(table.names, "annotators", name, table.file) for name in names]
    if "annotators" in request.columns or "annotator" in request.columns:
        return []
    found = match_roles(table.names, ITEMS.roles, request.columns, table.file)
    spare = [
        name
        for name in table.names
        if name not in found.values() and not _SUMMARY.search(name.replace("_", " "))
    ]
    if len(named := [name for name in spare if _RATER.fullmatch(name)]) > 1:
        return named
    # Columns under people's names are told by their values, which an item's own could mimic.
    if any(name_key(name) in (LABEL.name, *LABEL.aliases) for name in spare):
        return []
    must_be_votes = request.votes_expected or not found.keys() & {"text", "audio"}
    sample = table.frame.iloc[:1000]
    values = {name: _vocabulary(sample[name]) for name in spare if not is_prose(sample[name])}
    if not request.votes_expected and any(name not in values for name in spare):
        must_be_votes = False
    if not must_be_votes:
        values = {name: words for name, words in values.items() if words - _FLAGS - {"0"}}
    alike = [
        name
        for name, words in values.items()
        if any(other != name and _overlap(words, values[other]) for other in values)
    ]
    return alike if len(alike) >= (2 if must_be_votes else 3) else []


def _vocabulary(cells: pd.Series) -> set[str]:
    """A column's labels, with every number counted as the same one."""
    labels = {label_key(cell) for cell in cells.unique()} - set(MISSING)
    return {"0" if re.fullmatch(NUMBER, label.replace(",", ".")) else label for label in labels}


def _overlap(some: set[str], others: set[str]) -> bool:
    fewer, more = sorted([len(some), len(others)])
    return more <= MOST_LABELS and 0 < fewer <= 2 * len(some & others)


def read(table: Table, request: Request) -> Work:
    raters = _raters(table, request)
    is_summary = table.frame.iloc[:, 0].str.strip().str.fullmatch(_SUMMARY_ROW, case=False)
    # Only at the foot of the table: higher up, `average` is a word that was rated.
    is_summary = is_summary[::-1].cummin()[::-1] & (table.names[0] not in raters)
    table = table.holding(table.leave_out(table.frame, is_summary, "of totals"))
    inputs = table.frame.drop(columns=raters)
    found = match_roles(list(inputs.columns), ITEMS.roles, request.columns, table.file)
    if "item" in found:
        ids, inputs = inputs[found["item"]], inputs.drop(columns=found["item"])
    else:
        if "text" not in found:
            inputs, found["text"] = inputs.assign(text=_description(inputs)), "text"
        ids = numbered_repeats(content_ids(inputs[found["text"]], readable=request.votes_expected))
    rows, columns = np.divmod(np.arange(len(ids) * len(raters)), len(raters))
    labels = pd.concat([table.frame[name] for name in raters]).array.take(columns * len(ids) + rows)
    annotators = pd.array(raters, dtype=STRING).take(columns)
    cells = {"item": ids.array.take(rows), "annotator": annotators, "label": labels}
    votes = pd.DataFrame(cells, index=table.frame.index[rows])
    # R writes NA where an annotator did not see an item.
    unseen = ["", "NA"] if not votes["label"].str.strip().eq("").any() else [""]
    votes = votes[~votes["label"].str.strip().isin(unseen).to_numpy()]
    table.notes.append(f"Took {len(raters)} columns as annotators: {', '.join(raters[:20])}.")
    roles = found | {"annotators": ",".join(raters)}
    return Work(with_ids(ids, inputs), votes, {"label": None}, roles)


def _description(inputs: pd.DataFrame) -> pd.Series:
    """What was rated, such as a pair of words, where no column is named as the text."""
    names = [name for name in inputs.columns if not _SUMMARY.search(name.replace("_", " "))]
    parts = [inputs[name].str.strip() for name in names]
    if not parts:
        return pd.Series(range(1, len(inputs) + 1), index=inputs.index).astype(STRING)
    return sum((" / " + part for part in parts[1:]), parts[0])


LAYOUT = Layout(lambda table, request: bool(_raters(table, request)), read, rank=9, is_tool=False)
