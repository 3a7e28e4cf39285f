"""Report how far annotators agree.

Krippendorff's alpha with its interval, Fleiss' kappa, figures by label and by annotator, the labels
that get confused, agreement on keywords, and signs of careless work.
"""

import argparse
from collections.abc import Callable
from typing import Any

from mlcore.aggregation.traces import DIMENSIONS
from mlcore.agreement import report, scale_report, set_report, span_report, trace_report
from mlcore.quality import suspects
from moodcrowd.commands._printing import print_report
from moodcrowd.commands._votes import Study, add_study_flags, read_study

BY_KIND: dict[str, Callable[[Study, int], dict[str, Any]]] = {
    "choice": lambda study, seed: report(study.votes, truth=study.truth, seed=seed),
    "multiple-choice": lambda study, seed: set_report(study.votes, seed=seed),
    "scale": lambda study, seed: scale_report(study.votes, seed=seed),
    "ordinal": lambda study, seed: scale_report(study.votes, level="ordinal", seed=seed),
    "point": lambda study, seed: scale_report(study.votes, DIMENSIONS, seed=seed),
    "trace": lambda study, seed: trace_report(study.votes, seed=seed),
}


def configure(parser: argparse.ArgumentParser) -> None:
    add_study_flags(parser, items="item, and text for keywords or truth to score the crowd against")
    parser.add_argument("--json", action="store_true", help="print everything, as one object")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    study = read_study(options, options.kind)
    result, votes = BY_KIND[study.kind](study, options.seed), study.votes
    if "keywords" in votes:
        marked = votes if study.texts is None else votes[votes["item"].isin(study.texts.index)]
        result["keywords"] = span_report(marked, study.texts, seed=options.seed)
    if study.kind != "choice":
        votes = votes.drop(columns="label", errors="ignore")
    result["suspects"] = suspects(votes, texts=study.texts).to_dict("records")
    print_report(result if options.json else _brief(result), as_json=options.json)


def _brief(result: dict[str, Any]) -> dict[str, Any]:
    """Without what is absent, or too deep for a table."""
    brief = {}
    for name, value in result.items():
        if name in ("per_annotator", "keywords", "per_label", "per_dimension"):
            value = _flat(value) if name == "keywords" else {k: _flat(v) for k, v in value.items()}
        if name == "alpha" or (name != "pairwise_kappa" and value not in (None, [], {})):
            brief[name] = _range(value) if name == "alpha_interval" else value
    return brief


def _flat(row: dict[str, Any]) -> dict[str, Any]:
    return {
        name: _range(value) if isinstance(value, list) else value
        for name, value in row.items()
        if not isinstance(value, dict)
    }


def _range(interval: list[float]) -> str:
    return "{:.3f} to {:.3f}".format(*interval)
