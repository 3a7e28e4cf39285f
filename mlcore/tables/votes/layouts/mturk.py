"""Mechanical Turk's batch results: a row for each assignment."""

import re
from contextlib import suppress
from typing import Any

import pandas as pd

from mlcore.errors import InputError
from mlcore.tables.columns.cells import parse_json
from mlcore.tables.table import Table
from mlcore.tables.votes.answer_columns import without_private
from mlcore.tables.votes.work import Layout, Request, Work, frame_of, question_name, with_ids

_EMOJI = re.compile(r"<span class=.emoji-bytes. data-emoji-bytes=.\[([\d, ]+)\].></span>")


def claims(table: Table, request: Request) -> bool:
    names = set(map(str.lower, table.names))
    return {"hitid", "workerid"} <= names and any(name.startswith("answer.") for name in names)


def read(table: Table, request: Request) -> Work:
    fixed = {name.lower(): table.frame[name] for name in table.names}
    answers = _answers(table)
    answers = answers[without_private(table, list(answers.columns), request)]
    votes = answers.assign(item=fixed["hitid"], annotator=fixed["workerid"])
    if "worktimeinseconds" in fixed:
        votes["seconds"] = fixed["worktimeinseconds"]
    blank = pd.Series("", index=votes.index)
    rejected = fixed.get("assignmentstatus", blank).str.strip().str.lower() == "rejected"
    # A reason under Reject is a rejection made offline, and not yet uploaded.
    rejected |= fixed.get("reject", blank).str.strip() != ""
    votes = table.leave_out(votes, rejected, "of rejected work")
    inputs = _prefixed(table, "input.")
    for name in inputs.columns:
        if inputs[name].str.contains("emoji-bytes").any():
            inputs[name] = inputs[name].str.replace(_EMOJI, _emoji, regex=True)
    roles = {"item": "HITId", "annotator": "WorkerId"}
    return Work(with_ids(fixed["hitid"], inputs), votes, dict.fromkeys(answers.columns), roles)


def _prefixed(table: Table, prefix: str) -> pd.DataFrame:
    names = {name: name[len(prefix) :] for name in table.names if name.lower().startswith(prefix)}
    return table.frame[list(names)].rename(columns=names)


def _emoji(match: re.Match[str]) -> str:
    with suppress(ValueError):
        return bytes(map(int, match[1].split(","))).decode()
    return match[0]


def _answers(table: Table) -> pd.DataFrame:
    cells = _prefixed(table, "answer.")
    if "taskAnswers" in cells:
        forms = [_form(table, line, cell) for line, cell in cells.pop("taskAnswers").items()]
        cells = cells.assign(**dict(frame_of(forms, cells.index).items()))
    # Radio buttons and check boxes come as a true or false column for each option.
    groups: dict[str, list[str]] = {}
    for name in cells.columns:
        if "." in name and cells[name].str.lower().isin(["true", "false", ""]).all():
            groups.setdefault(name.rpartition(".")[0], []).append(name)
    for question, options in groups.items():
        if len(options) > 1:
            labels = [option.rpartition(".")[2] for option in options]
            ticks = zip(*(cells.pop(name).str.lower() == "true" for name in options), strict=True)
            picks = [
                {question: [n for n, on in zip(labels, row, strict=True) if on]} for row in ticks
            ]
            cells[question] = frame_of(picks, cells.index)[question]
    short = {name: re.sub(r"\.labels?$", "", name) for name in cells.columns}
    if len(set(short.values())) == len(short):
        cells = cells.rename(columns=short)
    if not (used := [name for name in cells.columns if (cells[name] != "").any()]):
        raise InputError(f"{table.file} holds no answers.")
    return cells[used].rename(columns=question_name)


def _form(table: Table, line: int, cell: str) -> dict[str, Any]:
    form = parse_json(cell) if cell else [{}]
    if not (isinstance(form, list) and len(form) == 1 and isinstance(form[0], dict)):
        raise table.error(line, "Answer.taskAnswers is not a JSON list round one object")
    flat: dict[str, Any] = {}
    for question, value in form[0].items():
        if isinstance(value, dict):
            flat |= {f"{question}.{option}": state for option, state in value.items()}
        else:
            flat[question] = value
    return flat


LAYOUT = Layout(claims, read, rank=2)
