"""Test accuracy, macro-F1, calibration and CPU seconds of any model on the public text sets.

python -m benchmarks.classifiers [SET ...] [--model M ...] [--effort best]
"""

import argparse
import logging

import pandas as pd

from benchmarks.common import timed
from benchmarks.text_sets import SETS, train_and_test
from mlcore.classify import MODELS, train
from mlcore.evaluation.metrics import calibration_error, choice_scores


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=SETS)
    parser.add_argument("--model", nargs="+", choices=MODELS.names, default=["auto"])
    parser.add_argument("--effort", default="fast")
    parser.add_argument("--validate", action="store_true", help="leave the test split unread")
    parser.add_argument("--sample", type=int, help="test on this many texts, drawn at random")
    parser.add_argument("--labels", type=int, help="train on this many, drawn at random")
    options = parser.parse_args()
    logging.basicConfig(format="  %(message)s")
    logging.getLogger("mlcore").setLevel(logging.INFO)

    for name in options.sets:
        known, test = train_and_test(name)
        known = known.sample(options.labels, random_state=0) if options.labels else known
        test = test.sample(frac=1, random_state=0)[: options.sample]
        for kind in options.model:
            with timed() as training:
                model = train(known["text"], known["label"], model=kind, effort=options.effort)
            print(f"{name}, {kind}: trained in {training.cpu:.1f} CPU s; {model.validation}")
            if options.validate:
                continue
            with timed() as predicting:
                probabilities = model.predict_proba(test["text"])
            truth = pd.Index(model.labels).get_indexer(test["label"])
            scores = choice_scores(truth, model.decide(probabilities).argmax(axis=1))
            print(
                f"  test accuracy {scores['accuracy']:.4f}, macro-F1 {scores['macro_f1']:.4f}, "
                f"calibration error {calibration_error(truth, probabilities):.3f}, "
                f"{len(test)} texts in {predicting.cpu:.1f} CPU s",
                flush=True,
            )


if __name__ == "__main__":
    main()
