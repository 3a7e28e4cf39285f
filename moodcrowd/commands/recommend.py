"""Recommend unseen items to every user in a table of interactions.

Prints `user,rank,item`. A model is a name, such as `ease`; a weighted hybrid, such as
`ease+aspects`; or a combinator with its parts, such as `cascade:item-knn,content`.
"""

import argparse
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from mlcore.errors import InputError
from mlcore.recommenders.recipes import MODELS, parse_recipe
from moodcrowd.commands._columns import INTERACTION_ROLES, add_column_flags, chosen_columns
from moodcrowd.commands._printing import print_csv, print_report

if TYPE_CHECKING:
    from mlcore.recommenders.feedback import Feedback

ROLES = (*INTERACTION_ROLES, "context")
TAG_ROLES = ("track_id", "tag")
FIGURES = ("ndcg", "precision", "recall", "coverage", "mae", "rmse", "aspect_gain")


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("interactions", type=Path, help="user, item; rating, weight, time, text")
    parser.add_argument("--model", help=f"{', '.join(MODELS.names)} (default: auto)")
    parser.add_argument("--top", type=int, default=10, metavar="N", help="items for each user")
    parser.add_argument("--tags", type=Path, help="the items' features: item, tag; weight")
    parser.add_argument("--context", help="a value of the context column to recommend for")
    parser.add_argument("--reasons", action="store_true", help="add a column that says why")
    parser.add_argument("--out", type=Path, metavar="DIR", help="also save the recommender here")
    parser.add_argument("--compare", action="store_true", help="score models on a held-out fifth")
    parser.add_argument("--json", action="store_true", help="print the comparison as JSON")
    parser.add_argument("--seed", type=int, default=0)
    add_column_flags(parser, *ROLES, *TAG_ROLES)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    if options.top < 1 or options.seed < 0:
        raise InputError("--top must be at least 1, and --seed at least 0.")
    if options.compare and (options.out or options.reasons or options.context):
        raise InputError("--compare prints a report, and takes no --out, --reasons or --context.")
    if options.json and not options.compare:
        raise InputError("--json goes with --compare: recommendations are printed as CSV.")
    kinds = {*parse_recipe(options.model or "auto").kinds()}
    feedback = read_feedback(
        options, with_aspects=options.compare or bool(kinds & {"auto", "aspects"})
    )
    (print_comparison if options.compare else print_recommendations)(feedback, options)


def read_feedback(options: argparse.Namespace, *, with_aspects: bool) -> "Feedback":
    from mlcore.recommenders.building import build_feedback
    from mlcore.tables import Role, read_table, read_tags
    from mlcore.tables.shapes import INTERACTIONS

    context = Role("context", ("situation",), "id", required=False)
    shape = replace(INTERACTIONS, roles=(*INTERACTIONS.roles, context))
    table = read_table(options.interactions, shape, columns=chosen_columns(options, *ROLES))
    features = opinions = None
    if options.tags:
        tags = read_tags(options.tags, columns=chosen_columns(options, *TAG_ROLES))
        features = tags.rename(columns={"track_id": "item", "tag": "feature"})
    if with_aspects and "text" in table:
        from mlcore.aspects.opinions import find_opinions

        opinions = find_opinions(table["text"].tolist())
    return build_feedback(table, features=features, opinions=opinions)


def print_recommendations(feedback: "Feedback", options: argparse.Namespace) -> None:
    from mlcore.recommenders import storage
    from mlcore.recommenders.lists import known_context, lists_for_everyone
    from mlcore.recommenders.training import train

    context = known_context(feedback, options.context) if options.context else None
    if options.out:
        storage.FOLDER.check_destination(options.out)
    recommender = train(feedback, options.model or "auto", seed=options.seed)
    if options.out:
        storage.save(recommender, options.out)
    print_csv(
        lists_for_everyone(
            recommender, feedback, options.top, context=context, reasons=options.reasons
        )
    )


def print_comparison(feedback: "Feedback", options: argparse.Namespace) -> None:
    from mlcore.recommenders.evaluation import compare, hold_out

    split, models = hold_out(feedback, options.seed), [options.model] if options.model else None
    report = compare(split, models, top=options.top, seed=options.seed)
    if not options.json:
        report["models"] = [readable(row) for row in report["models"]]
    print_report(report, as_json=options.json)


def readable(row: dict[str, Any]) -> dict[str, Any]:
    figures = {
        name: "{value:.3f} ({low:.3f} to {high:.3f})".format(**row[name])
        for name in FIGURES
        if row.get(name)
    }
    return {"model": row["model"], "aspects": "yes" if row["aspects"] else "no", **figures}
