"""Train a model on labelled texts, and save it in a folder.

Prints the model's scores on examples that were held out in training.
"""

import argparse
import json
import logging
from pathlib import Path
from typing import Any

import pandas as pd

from mlcore.aggregation import fit
from mlcore.classify import MODELS, train
from mlcore.classify.model import FOLDER
from mlcore.classify.tasks import TASKS
from mlcore.classify.training import EFFORTS
from mlcore.errors import InputError
from mlcore.lexicon import highlights_by_item
from mlcore.tables import Role
from mlcore.tables.columns.cells import unify_labels
from mlcore.vectors.files.reading import read_vectors
from moodcrowd.commands import _labelled
from moodcrowd.commands._printing import print_report

logger = logging.getLogger("mlcore.classify")


def configure(parser: argparse.ArgumentParser) -> None:
    _labelled.add_arguments(parser, "votes on the same items, to learn from their keywords")
    parser.add_argument("--out", metavar="DIR", type=Path, required=True)
    parser.add_argument("--model", choices=MODELS.names, default="auto")
    parser.add_argument("--effort", choices=EFFORTS, default="fast")
    parser.add_argument(
        "--task",
        choices=TASKS,
        default="choice",
        help="one label a text; several, as a JSON list or joined by |; or a number",
    )
    parser.add_argument(
        "--numbers", metavar="COLUMN", nargs="+", help="regress on these, such as valence arousal"
    )
    parser.add_argument(
        "--soft", action="store_true", help="take label probabilities from VOTES as the labels"
    )
    parser.add_argument("--vectors", metavar="FILE", help="word vectors, for the neural networks")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    task = "regression" if options.numbers else options.task
    if options.soft and not (options.votes and task == "choice"):
        raise InputError("--soft needs --votes, and one label a vote.")
    examples, labels = read(options)
    highlights = None
    if options.votes:
        votes, rows = _labelled.read_their_votes(options, examples), range(len(examples))
        if options.soft:
            labels = fit(votes).probabilities.reindex(rows)
        if "keywords" in votes or not options.soft:
            highlights = list(map(highlights_by_item(votes).get, rows))
    if blank := int((examples["text"].fillna("").str.strip() == "").sum()):
        logger.info("Rows left out because their text is empty: %d.", blank)
    FOLDER.check_destination(options.out)
    model = train(
        examples["text"],
        labels,
        model=options.model,
        effort=options.effort,
        seed=options.seed,
        highlights=highlights,
        task=task,
        lexicon=_labelled.read_lexicon(options),
        vectors=read_vectors(options.vectors) if options.vectors else None,
    )
    model.save(options.out)
    report = {"model": model.name, "labels": model.labels, **model.validation}
    print_report(report | ({"notes": model.notes} if options.json else {}), as_json=options.json)


def read(options: argparse.Namespace) -> tuple[pd.DataFrame, Any]:
    if options.numbers:
        roles = (Role(name, holds="number", blank=True) for name in options.numbers)
        examples = _labelled.read_examples(options, *roles)
        return examples, examples[options.numbers]
    if options.soft:
        return _labelled.read_examples(options, Role("label", required=False)), None
    examples = _labelled.read_examples(options)
    labels = examples["label"]
    return examples, label_lists(labels) if options.task == "multi" else labels


def label_lists(cells: pd.Series) -> list[list[str] | None]:
    """An empty cell is a text without an answer, and `[]` is one to which no label applies."""

    def parse(line: int, cell: str) -> list[str]:
        try:
            names = json.loads(cell) if cell.startswith("[") else cell.split("|")
        except (ValueError, RecursionError):
            raise InputError(f"Line {line}: {cell[:40]!r} is not a JSON list of labels.") from None
        return [name for name in (str(name).strip() for name in names) if name]

    lists = [parse(line, cell) if cell else None for line, cell in cells.items()]
    counts = pd.Series([name for names in lists for name in names or ()], dtype=str).value_counts()
    unified = unify_labels(pd.Series(counts.index), counts.to_numpy())
    spelling = dict(zip(counts.index, unified, strict=True))
    return [names and [spelling[name] for name in names] for names in lists]
