"""Which of a file's answer columns goes with which of a study's questions."""

from dataclasses import replace

from mlcore.tables.columns.roles import ColumnError, find_column
from mlcore.tables.table import Table
from mlcore.tables.votes.checking import chosen_question, kind_of, main_question
from mlcore.tables.votes.work import Request, Work

MARKS = ("keywords", "spans")


def pair_questions(table: Table, work: Work, request: Request) -> dict[str, str]:
    """The file's column for each question that it answers: by name, else where only one fits."""
    offered = list(work.questions)
    if not request.questions or not offered:
        return {name: name for name in offered}
    sources = {}
    for name in request.questions:
        if wanted := request.columns.get(name):
            sources[name] = chosen_question(table, work, name, wanted)
        elif name not in request.columns and (column := find_column(offered, name)):
            sources[name] = column
    # With no kind given, a question's name is the best hint at it.
    asked = {
        name: kind or name
        for name, kind in request.questions.items()
        if name not in sources and name not in request.columns
    }
    marked = [name for name in offered if kind_of(work, name) in MARKS]
    asked_marks = [name for name, kind in asked.items() if kind in MARKS]
    if len(asked_marks) == len(marked) == 1 and marked[0] not in sources.values():
        sources[asked_marks[0]] = marked[0]
    labels = {name: kind for name, kind in work.questions.items() if name not in marked}
    asked_labels = [name for name, kind in asked.items() if kind not in (*MARKS, "text")]
    if len(asked_labels) == 1 and labels and labels.keys().isdisjoint(sources.values()):
        name = asked_labels[0]
        try:
            sources[name] = main_question(table, replace(work, questions=labels), request)
        except ColumnError as error:
            raise ColumnError(error.cause, role=name, candidates=error.candidates) from None
    if not sources:
        cause = f"No column of {table.file} is named as one of the study's questions"
        raise ColumnError(cause, role=next(iter(request.questions)), candidates=offered)
    return {name: sources[name] for name in request.questions if name in sources}
