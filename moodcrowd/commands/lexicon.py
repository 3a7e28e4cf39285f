"""Build a crowd lexicon from the keywords in votes.

Prints term,label,items: each kept term under its items' consensus label, and in how many items.
"""

import argparse

from mlcore.aggregation import METHODS
from mlcore.errors import InputError
from mlcore.lexicon import RULES, build_lexicon
from moodcrowd.commands._printing import print_csv
from moodcrowd.commands._votes import add_study_flags, read_study


def configure(parser: argparse.ArgumentParser) -> None:
    add_study_flags(parser, items="item, text: unless VOTES has the texts", kinds=False)
    parser.add_argument("--rule", choices=RULES.names, default="majority")
    parser.add_argument(
        "--method", choices=METHODS.names, default="auto", help="how votes become a label"
    )
    parser.add_argument("--gold", action="store_true", help="use the truth column as gold items")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    study = read_study(options, "choice")
    if study.texts is None:
        raise InputError("Keywords are places in a text: give the texts with --items ITEMS.")
    labels = study.fit(options).items.set_index("item")["label"]
    print_csv(build_lexicon(study.votes, study.texts, labels, options.rule))
