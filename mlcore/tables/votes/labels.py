"""Work in any layout as the one table that commands take: `item`, `annotator`, `label`."""

import pandas as pd

from mlcore.tables.columns.cells import label_key
from mlcore.tables.columns.roles import find_column
from mlcore.tables.columns.shaping import free_name, side_by_side
from mlcore.tables.table import STRING, Table
from mlcore.tables.votes.checking import (
    as_labels,
    check_spans,
    checked_votes,
    chosen_question,
    kind_of,
    lookup,
    main_question,
    read_work,
    with_gold,
    work_items,
)
from mlcore.tables.votes.questions import parse_answers
from mlcore.tables.votes.work import Request, Work

RESERVED = ("label", "keywords", "text", "truth")


def labelled_votes(table: Table, layout: str, request: Request) -> pd.DataFrame:
    work = read_work(table, layout, request)
    if work.votes.empty:
        return work.votes
    question, marks = main_question(table, work, request), _marks_question(table, work, request)
    kind, cells = kind_of(work, question), work.votes
    columns = {"item": cells["item"], "annotator": cells["annotator"]}
    columns["label"] = as_labels(table, cells[question], kind)
    answered = (columns["label"] != "").to_numpy() | (kind == "multiple-choice")
    if marks:
        columns["keywords"] = parse_answers(table, cells[marks], "keywords")
    for name in cells.columns.difference(["item", "annotator", question, marks], sort=False):
        columns[free_name(name, [*columns, *RESERVED])] = cells[name]
    votes = checked_votes(table, side_by_side(columns, cells.index), answered)
    if len(work.items.columns) > 1 or work.gold is not None:
        items = with_gold(table, work_items(table, work, layout, request), work, question)
        for name in items.columns[1:]:
            taken = [*votes.columns, "keywords"]
            votes[free_name(name, taken)] = lookup(votes["item"], items, name)
    if "truth" in votes:
        spelling = {label_key(label): label for label in votes["label"].unique()}
        truths = {one: spelling.get(label_key(one), one) for one in votes["truth"].unique()}
        votes["truth"] = votes["truth"].map(truths).astype(STRING)
    if marks and "text" in votes:
        check_spans(table, votes, "keywords", votes["text"])
    return votes


def exported_items(table: Table, layout: str, request: Request) -> pd.DataFrame:
    work = read_work(table, layout, request)
    return with_gold(
        table, work_items(table, work, layout, request), work, next(iter(work.questions), "")
    )


def _marks_question(table: Table, work: Work, request: Request) -> str | None:
    if "keywords" in request.columns:
        wanted = request.columns["keywords"]
        return chosen_question(table, work, "keywords", wanted) if wanted else None
    marked = [name for name in work.questions if kind_of(work, name) in ("keywords", "spans")]
    return marked[0] if len(marked) == 1 else find_column(work.questions, "keywords")
