"""Build a crowd lexicon from the keywords in votes.

Prints term,label,items: each kept term under its items' consensus label, and in how many items.
"""

import argparse

from mlcore.aggregation import METHODS, aggregate
from mlcore.errors import InputError
from mlcore.lexicon import RULES, build_lexicon
from mlcore.tables import read_items, read_votes
from moodcrowd.columns import ITEM_ROLES, VOTE_ROLES, add_column_flags, chosen_columns, print_csv


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("votes", metavar="VOTES", help="item, annotator, label, keywords")
    parser.add_argument("--items", metavar="ITEMS", help="item, text: unless VOTES has the texts")
    parser.add_argument("--rule", choices=RULES.names, default="majority")
    parser.add_argument(
        "--method", choices=METHODS.names, default="auto", help="how votes become a label"
    )
    add_column_flags(parser, *VOTE_ROLES)
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    in_votes = ("item", "annotator", "label", "keywords") if options.items else VOTE_ROLES
    items = votes = read_votes(options.votes, columns=chosen_columns(options, *in_votes))
    if options.items:
        items = read_items(options.items, columns=chosen_columns(options, *ITEM_ROLES))
    if "text" not in items:
        raise InputError("Keywords are places in a text: give the texts with --items ITEMS.")
    texts = items[items["text"] != ""].drop_duplicates("item").set_index("item")["text"]
    labels = aggregate(votes, options.method).set_index("item")["label"]
    print_csv(build_lexicon(votes, texts, labels, options.rule))
