"""The flags that name a file's columns."""

import argparse

ITEM_ROLES = ("item", "text", "audio", "truth")
VOTE_ROLES = ("item", "annotator", "label", "keywords", "text", "truth")
LABELLED_ROLES = ("text", "label")
TAG_ROLES = ("track_id", "artist", "title", "tag", "weight")
ASPECT_ROLES = ("sentence_id", "text", "term", "start", "end", "polarity")
INTERACTION_ROLES = ("user", "item", "rating", "weight", "time", "text")
NORM_ROLES = ("word", "valence", "arousal")


def add_column_flags(parser: argparse.ArgumentParser, *roles: str) -> None:
    """Add `--label-column` and its like, once for each role."""
    group = parser.add_argument_group("columns", "needed only where a file's names are unclear")
    for role in dict.fromkeys(roles):
        group.add_argument(f"--{role.replace('_', '-')}-column", metavar="NAME")
    if "annotator" in roles:
        about = "a wide table's annotators, separated by commas"
        group.add_argument("--annotators-column", metavar="NAMES", help=about)


def chosen_columns(options: argparse.Namespace, *roles: str) -> dict[str, str]:
    """The reader's `columns` argument: all the column flags given, or those for `roles`."""
    given = {
        name.removesuffix("_column"): column
        for name, column in vars(options).items()
        if name.endswith("_column") and column is not None
    }
    return {role: column for role, column in given.items() if not roles or role in roles}
