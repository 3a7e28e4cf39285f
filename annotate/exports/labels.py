"""A row for each item, with what the crowd decided."""

from collections.abc import Callable
from typing import Any, NamedTuple

from annotate.exports.labelled import LabelledItem, exported_items, labelled_items
from annotate.exports.sheet import Sheet, free_names, value_type
from annotate.studies.models import Study

NO_ITEMS = "The study has no items yet, other than practice or withdrawn ones."


class Columns(NamedTuple):
    """Some of the table's columns, and an item's cells in them."""

    types: dict[str, type]
    cells: Callable[[LabelledItem], Any]


def labels_sheet(study: Study) -> Sheet:
    types, cells = label_columns(study)
    why_empty = "" if exported_items(study).exists() else NO_ITEMS
    return Sheet(types, map(cells, labelled_items(study)), why_empty)


def label_columns(study: Study, *added: Columns) -> Columns:
    """The labels table. `added` columns stand after the main question's."""
    main = study.questionnaire.main
    types = {"item": str, "text": str, "label": value_type(main)}
    types |= {"confidence": float, "tie": bool, "votes": int}
    groups = [(columns, "other_") for columns in added]
    groups += [(further_questions(study), "question_"), (truth_column(study), "")]
    groups += [(own_columns(study), "item_")]
    for columns, prefix in groups:
        names = free_names(columns.types, types, prefix or "item_")
        types |= zip(names, columns.types.values(), strict=True)
    parts = [columns.cells for columns, _ in groups if columns.types]

    def cells(item: LabelledItem) -> list[Any]:
        row = [item.key, item.text, *item.verdict[:4]]
        for part in parts:
            row += part(item)
        return row

    return Columns(types, cells)


def further_questions(study: Study) -> Columns:
    types: dict[str, type] = {}
    for question in [question for question in study.questionnaire if question.has_consensus][1:]:
        names = [question.name, f"{question.name}_confidence", f"{question.name}_tie"]
        kinds = (value_type(question), float, bool)
        types |= zip(free_names(names, types, "question_"), kinds, strict=True)
    return Columns(types, lambda item: [cell for verdict in item.further for cell in verdict[:3]])


def truth_column(study: Study) -> Columns:
    main = study.questionnaire.main
    if main is None or not exported_items(study).filter(truth__isnull=False).exists():
        return Columns({}, lambda item: [])
    return Columns(
        {"truth": value_type(main)},
        lambda item: [main.current(item.truth[main.name]) if main.name in item.truth else None],
    )


def own_columns(study: Study) -> Columns:
    names = study.columns
    return Columns(dict.fromkeys(names, str), lambda item: map(item.extra.get, names))
