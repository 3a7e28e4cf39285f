"""Compare crowd lexicons with bag of words, Doc2Vec and fastText.

Five feature sets by four learners, and fastText, on the same repeated 65:35 splits. With --json,
the report also has each split's accuracy, the confusion matrices and the test of every pair.
"""

import argparse

import pandas as pd

from moodcrowd.columns import print_report
from moodcrowd.commands import _labelled

SHOWN = ["features", "learner", "accuracy", "deviation", "macro_f1", "worse_than_best"]


def configure(parser: argparse.ArgumentParser) -> None:
    _labelled.add_arguments(parser, "votes with keywords, for the crowd lexicons")
    parser.add_argument("--splits", type=int, default=10)
    parser.add_argument("--max-texts", type=int, default=5000, help="more than this are sampled")
    parser.set_defaults(run=run)


def run(options: argparse.Namespace) -> None:
    examples = _labelled.read_examples(options)
    votes = _labelled.read_their_votes(options, examples) if options.votes else None
    # scikit-learn and gensim take seconds to load, which --help and a bad file need not wait for.
    from mlcore.classify.comparison.running import compare

    report = compare(
        examples["text"].tolist(),
        examples["label"],
        votes,
        splits=options.splits,
        seed=options.seed,
        max_texts=options.max_texts,
    )
    if not options.json:
        pairs = pd.DataFrame(report.pop("pairs"))
        report |= {
            "notes": " ".join(report["notes"]) or None,
            "models": pd.DataFrame(report["models"])[SHOWN],
            "pairs": len(pairs),
            "differ by Tukey's HSD": pairs["tukey_significant"].sum(),
            "differ by the corrected t-test": pairs["significant"].sum(),
        }
    print_report(report, as_json=options.json)
