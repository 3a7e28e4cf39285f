"""Label texts with a trained model.

Prints label,confidence, a row for each row of TEXTS. A regression model prints its numbers.
"""

import argparse

from mlcore.classify import load
from mlcore.tables import read_texts
from moodcrowd.commands._columns import add_column_flags, chosen_columns
from moodcrowd.commands._printing import print_csv


def configure(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("model", metavar="DIR", help="a folder that `train` wrote")
    parser.add_argument("texts", metavar="TEXTS")
    parser.add_argument(
        "--explain", action="store_true", help="add the words that count most, with their weights"
    )
    add_column_flags(parser, "text")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    model = load(options.model)
    texts = read_texts(options.texts, columns=chosen_columns(options))["text"]
    predictions = model.predict(texts)
    if options.explain:
        predictions["words"] = [
            {evidence.term: evidence.weight for evidence in model.explain(text, top=5)}
            for text in texts
        ]
    print_csv(predictions)
