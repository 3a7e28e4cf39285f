"""What the commands on votes share: their flags, and reading votes with their items."""

import argparse
import logging
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from mlcore.aggregation import Fit, fit
from mlcore.aggregation.traces import DIMENSIONS
from mlcore.errors import InputError
from mlcore.tables import Role, Shape, label_key, read_items, read_table, read_votes
from mlcore.tables.shapes import ANNOTATOR, ITEM
from moodcrowd.commands._columns import ITEM_ROLES, VOTE_ROLES, add_column_flags, chosen_columns

logger = logging.getLogger("mlcore")

_POINT = (ITEM, ANNOTATOR, *(Role(name, holds="number") for name in DIMENSIONS))
_SECOND = Role("second", ("seconds", "time", "t"), "number")
SHAPES = {"point": Shape("points", _POINT), "trace": Shape("traces", (*_POINT, _SECOND))}
KINDS = ("choice", "multiple-choice", "scale", "ordinal", *SHAPES)
MOST_NUMBERED_CLASSES = 20


@dataclass(frozen=True)
class Study:
    kind: str
    votes: pd.DataFrame
    texts: pd.Series | None = None
    truth: pd.Series | None = None

    def known(self, options: argparse.Namespace) -> pd.Series | None:
        if options.gold and self.truth is None:
            raise InputError("--gold needs a truth column, in VOTES or in ITEMS.")
        return self.truth if options.gold else None

    def fit(self, options: argparse.Namespace) -> Fit:
        """As the site does it: from the votes, and then again with the text's vote."""
        known, voter = self.known(options), self.text_voter(options)
        result = fit(self.votes, options.method, known=known)
        return (
            fit(self.votes, options.method, known=known, prior=voter(result)) if voter else result
        )

    def text_voter(
        self, options: argparse.Namespace
    ) -> Callable[[Fit], pd.DataFrame | None] | None:
        if not options.items or self.texts is None or options.method != "auto":
            return None
        from mlcore.aggregation.text_vote import text_prior  # Loads scikit-learn.

        return partial(text_prior, texts=self.texts, seed=options.seed)


def add_study_flags(parser: argparse.ArgumentParser, *, items: str, kinds: bool = True) -> None:
    parser.add_argument("votes", metavar="VOTES", help="item, annotator, label")
    parser.add_argument("--items", metavar="ITEMS", help=items)
    if kinds:
        parser.add_argument(
            "--kind", choices=KINDS, help="of question (default: as the file looks)"
        )
    parser.add_argument("--seed", type=seed, default=0)
    add_column_flags(parser, *VOTE_ROLES, *(("second", *DIMENSIONS) if kinds else ()))


def seed(text: str) -> int:
    if not 0 <= (value := int(text)) < 2**31:
        raise ValueError(text)
    return value


def read_study(options: argparse.Namespace, kind: str | None) -> Study:
    if kind in SHAPES:
        roles = [role.name for role in SHAPES[kind].roles]
        return Study(
            kind, read_table(options.votes, SHAPES[kind], columns=chosen_columns(options, *roles))
        )
    in_items = ("text", "truth") if options.items else ()
    in_votes = [role for role in (*VOTE_ROLES, "annotators") if role not in in_items]
    tables = [votes := read_votes(options.votes, columns=chosen_columns(options, *in_votes))]
    if options.items:
        items = read_items(options.items, columns=chosen_columns(options, *ITEM_ROLES))
        if not items["item"].isin(votes["item"]).any():
            raise InputError("No id in ITEMS is an item in VOTES: name the ids with --item-column.")
        tables.insert(0, items[items["item"].isin(votes["item"])])
    labels = pd.Series(votes["label"].unique())
    truth = _by_item(tables, "truth")
    if truth is not None:
        spellings = dict(zip(map(label_key, labels), labels, strict=True))
        truth = truth.map({cell: spellings.get(label_key(cell), cell) for cell in truth.unique()})
    return Study(kind or _guess_kind(labels), votes, _by_item(tables, "text"), truth)


def _by_item(tables: list[pd.DataFrame], column: str) -> pd.Series | None:
    for table in tables:
        if column in table and len(filled := table[table[column].fillna("") != ""]):
            return filled.drop_duplicates("item").set_index("item")[column]
    return None


def _guess_kind(labels: pd.Series) -> str:
    """Whole numbers from zero up may well be classes, so only other numbers make a scale."""
    if labels.str.contains("|", regex=False).any():
        logger.info("Read as multiple choice: --kind choice takes each answer as one label.")
        return "multiple-choice"
    numbers = pd.to_numeric(labels, errors="coerce")
    if numbers.notna().all() and len(numbers) > MOST_NUMBERED_CLASSES:
        if (numbers < -1).any() or (numbers % 1 > 0).any():
            logger.info("Read as a scale: --kind choice takes each number as a label.")
            return "scale"
        logger.info("Each number is read as a label: --kind scale takes them as ratings.")
    return "choice"
