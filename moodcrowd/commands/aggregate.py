"""Turn votes into one label an item.

Prints item,label,confidence,tie. An exact tie has an empty label. Points and traces have valence
and arousal in place of the label.
"""

import argparse
from collections.abc import Callable

import pandas as pd

from mlcore.aggregation import METHODS, fit_scale, fit_sets, fit_traces
from mlcore.aggregation.traces import DIMENSIONS
from moodcrowd.commands._printing import print_csv
from moodcrowd.commands._votes import Study, add_study_flags, read_study

COLUMNS = ["item", "label", "confidence", "tie"]
Tables = tuple[pd.DataFrame, pd.DataFrame]


def configure(parser: argparse.ArgumentParser) -> None:
    add_study_flags(parser, items="item, text: the text becomes one more voter")
    parser.add_argument("--method", choices=METHODS.names, default="auto")
    parser.add_argument("--gold", action="store_true", help="use the truth column as gold items")
    parser.add_argument("--skills", action="store_true", help="print a row an annotator instead")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    study = read_study(options, options.kind)
    items, annotators = BY_KIND[study.kind](study, options)
    print_csv(annotators if options.skills else items)


def _choices(study: Study, options: argparse.Namespace) -> Tables:
    result = study.fit(options)
    return result.items[COLUMNS], result.annotators


def _sets(study: Study, options: argparse.Namespace) -> Tables:
    result = fit_sets(study.votes, options.method, known=study.known(options))
    items = result.items.assign(label=result.items["labels"].map("|".join))
    return items[COLUMNS], result.annotators


def _scale(study: Study, options: argparse.Namespace) -> Tables:
    result = fit_scale(study.votes, known=study.known(options))
    return result.items.assign(tie=False)[COLUMNS], result.annotators


def _points(study: Study, options: argparse.Namespace) -> Tables:
    result = fit_scale(study.votes, DIMENSIONS, known=study.known(options))
    return result.items, result.annotators


def _traces(study: Study, options: argparse.Namespace) -> Tables:
    result = fit_traces(study.votes)
    return result.traces, result.annotators


BY_KIND: dict[str, Callable[[Study, argparse.Namespace], Tables]] = {
    "choice": _choices,
    "multiple-choice": _sets,
    "scale": _scale,
    "ordinal": _scale,
    "point": _points,
    "trace": _traces,
}
