"""Any file that a researcher uploads, as items and votes."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

import pandas as pd

from mlcore.errors import InputError
from mlcore.tables.columns.items import item_roles, shape_items, without_results
from mlcore.tables.columns.roles import (
    ColumnError,
    Columns,
    find_column,
    match_roles,
    missing_column,
)
from mlcore.tables.files.blocks import as_text
from mlcore.tables.files.source import FilePath
from mlcore.tables.shapes import ITEM, LABEL, UPLOADS
from mlcore.tables.table import STRING, Table, load_table
from mlcore.tables.votes.checking import (
    check_spans,
    checked_votes,
    kind_of,
    lookup,
    read_work,
    with_gold,
    work_items,
)
from mlcore.tables.votes.pairing import pair_questions
from mlcore.tables.votes.questions import Question, labels_in, parse_answers
from mlcore.tables.votes.work import VOTE_COLUMNS, Request, Work, layout_of

Questions = Iterable[str] | Mapping[str, str | None]
PREVIEW_SAMPLE = 1000
PREVIEW_CHARACTERS = 300


@dataclass
class Upload:
    """Both frames are indexed by place in the file, counted in `unit`s."""

    file: str
    format: str
    layout: str
    """`items`, or one of `LAYOUTS.names`."""
    unit: str
    items: pd.DataFrame
    """One row an item. It has no `text` where the file holds only votes for known items."""
    votes: pd.DataFrame
    """`item`, `annotator`, `seconds` if known, and a column a question: None where unanswered."""
    questions: list[Question]
    roles: dict[str, str]
    notes: list[str]

    def refusal(self, line: int, cause: object) -> InputError:
        return InputError(f"{self.file}, {self.unit} {line}: {cause}")


@dataclass
class Preview:
    """How a file's first rows read. `ambiguity` or `error` says what stops its import."""

    format: str
    columns: list[str]
    rows: list[list[str]]
    layout: str | None = None
    roles: dict[str, str] = field(default_factory=dict)
    questions: list[Question] = field(default_factory=list)
    ambiguity: ColumnError | None = None
    error: str | None = None


def read_upload(
    path: FilePath, name: str, *, questions: Questions = (), columns: Columns | None = None
) -> Upload:
    """Read items, votes or another tool's export from `path`, which the user called `name`.

    `questions` has the study's question names, or maps each to its kind; only their answers are
    then read, under those names. `columns` maps a role or a question to the file's column.
    """
    request = _request(questions, columns)
    return _as_upload(load_table(path, UPLOADS, _known(request), name=name), request)


def preview_upload(
    path: FilePath,
    name: str,
    *,
    questions: Questions = (),
    columns: Columns | None = None,
    rows: int = 5,
) -> Preview:
    request = _request(questions, columns)
    table = load_table(path, UPLOADS, _known(request), name=name, max_rows=PREVIEW_SAMPLE)
    preview = Preview(table.format, *_first_rows(table.frame, rows))
    try:
        upload = _as_upload(table, request)
    except ColumnError as ambiguity:
        preview.ambiguity = ambiguity
    except InputError as error:
        preview.error = str(error)
    else:
        preview.layout, preview.roles = upload.layout, upload.roles
        preview.questions = upload.questions
        if upload.layout == "label-studio":  # Its own cells are JSON, with the user's data inside.
            preview.columns, preview.rows = _first_rows(_with_first_answers(upload), rows)
    return preview


def _first_rows(frame: pd.DataFrame, count: int) -> tuple[list[str], list[list[str]]]:
    rows = frame.iloc[:count].to_numpy().tolist()
    return list(frame), [[as_text(cell)[:PREVIEW_CHARACTERS] for cell in row] for row in rows]


def _with_first_answers(upload: Upload) -> pd.DataFrame:
    names = ["item", *(question.name for question in upload.questions)]
    answers = upload.votes[names].drop_duplicates("item")
    return upload.items.merge(answers, "left", "item").rename(columns=upload.roles)


def _request(questions: Questions, columns: Columns | None) -> Request:
    kinds = dict(questions) if isinstance(questions, Mapping) else dict.fromkeys(questions)
    return Request(columns or {}, kinds)


def _known(request: Request) -> Columns:
    return {name: name for name in request.questions} | dict(request.columns)


def _as_upload(table: Table, request: Request) -> Upload:
    if (layout := layout_of(table, request)) is None:
        _refuse_unsigned_votes(table, request)
        roles = item_roles(table, request.columns)
        votes = pd.DataFrame(columns=["item", "annotator"], dtype=STRING)
        items = shape_items(without_results(table, roles), roles)
        return Upload(
            table.file, table.format, "items", table.unit, items, votes, [], roles, table.notes
        )
    work = read_work(table, layout, request)
    sources = pair_questions(table, work, request)
    kinds = {n: request.questions.get(n) or kind_of(work, column) for n, column in sources.items()}
    items = work_items(table, work, layout, request)
    # As in a study, `truth` is for the first question that has a consensus.
    asked = {**request.questions, **kinds}
    main = next((name for name, kind in asked.items() if kind not in ("text", "keywords")), None)
    if main in sources:
        items = with_gold(table, items, work, sources[main])
    votes = _answers(table, work, sources, kinds)
    for name, kind in kinds.items():
        if kind in ("keywords", "spans") and "text" in items:
            check_spans(table, votes, name, pd.Series(lookup(votes["item"], items, "text")))
    found = [Question(name, kind, labels_in(votes[name], kind)) for name, kind in kinds.items()]
    roles = work.roles | sources
    return Upload(
        table.file, table.format, layout, table.unit, items, votes, found, roles, table.notes
    )


def _refuse_unsigned_votes(table: Table, request: Request) -> None:
    """Labels on repeated ids are votes whose annotator column has an unusual name."""
    item = match_roles(table.names, [ITEM], request.columns, table.file).get("item")
    labels = [name for name in (LABEL.name, *LABEL.aliases) if find_column(table.names, name)]
    if not (item and labels) or "annotator" in request.columns or table.frame[item].is_unique:
        return
    if 3 * table.frame[item].nunique() <= 2 * len(table.frame.drop_duplicates()):
        spare = [name for name in table.names if name != item]
        raise missing_column("annotator", spare, table.file)


def _answers(
    table: Table, work: Work, sources: Mapping[str, str], kinds: Mapping[str, str]
) -> pd.DataFrame:
    own = [name for name in VOTE_COLUMNS if name in work.votes]
    if unused := [name for name in work.votes.columns if name not in (*own, *sources.values())]:
        table.notes.append(f"Left out columns that answer no question: {', '.join(unused[:20])}.")
    votes = work.votes[own]
    answered = pd.Series(False, index=votes.index).to_numpy(copy=True)
    for name, column in sources.items():
        cells = work.votes[column]
        values = parse_answers(table, cells, kinds[name])
        given = ((cells.str.strip() != "") & values.notna()).to_numpy()
        # Where it is the only question, a row with nothing ticked or marked is itself the answer.
        if len(sources) == 1 and kinds[name] in ("multiple-choice", "keywords", "spans"):
            given = values.notna().to_numpy()
        answers = values.to_numpy(dtype=object, copy=True)
        answers[~given] = None
        votes[name] = pd.Series(answers, index=votes.index, dtype=object)
        answered |= given
    return checked_votes(table, votes, answered)
