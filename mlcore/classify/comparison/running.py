"""Five feature sets by four learners, and fastText, on the same repeated splits."""

import logging
import warnings
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.dummy import DummyClassifier
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import SGDClassifier
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.svm import LinearSVC
from sklearn.tree import DecisionTreeClassifier

from mlcore.classify.comparison.feature_sets import FeatureSet, FeatureSets
from mlcore.classify.examples import Examples, gather
from mlcore.classify.models import fasttext
from mlcore.classify.tasks import CHOICE, Array
from mlcore.errors import InputError
from mlcore.evaluation import metrics, significance
from mlcore.evaluation.splits import stratified_split

logger = logging.getLogger(__name__)

TEST_PERCENT = 35
MIN_TEXTS = 20
MAX_TEXTS = 5000


def compare(
    texts: Iterable[str],
    labels: Any,
    votes: pd.DataFrame | None = None,
    *,
    splits: int = 10,
    seed: int = 0,
    max_texts: int = MAX_TEXTS,
    progress: Callable[[float], None] = lambda done: None,
) -> dict[str, Any]:
    """The models, best first, and the tests of their differences, as plain values.

    `votes` has `item`, `annotator` and `keywords`. Its items are the index of `texts` if that is
    a Series, and otherwise positions. Without votes, the crowd lexicons are left out.
    """
    if not 2 <= splits <= 100:
        raise InputError("The number of splits must be from 2 to 100.")
    examples, notes = gather(texts, labels, CHOICE.name, None, seed), []
    if len(examples) > (max_texts := max(max_texts, MIN_TEXTS)):
        notes.append(f"Compared on a sample of {max_texts:,} of the {len(examples):,} texts.")
        examples = examples.take(np.random.default_rng(seed).permutation(len(examples))[:max_texts])
    if len(set(examples.texts)) < MIN_TEXTS:
        raise InputError(f"A comparison needs at least {MIN_TEXTS} different labelled texts.")
    if votes is None:
        notes.append("CL2V and CLMV are left out: they need votes with keywords.")
    else:
        items = texts.index[examples.rows] if isinstance(texts, pd.Series) else examples.rows
        votes = votes.assign(item=pd.Index(items).get_indexer(votes["item"])).query("item >= 0")

    feature_sets = dict(FeatureSets(examples.texts, examples.classes, seed).named(votes))
    confusions = defaultdict(list)
    for split in range(splits):
        progress(split / splits)
        logger.info("Split %d of %d", split + 1, splits)
        test = stratified_split(
            examples.texts.tolist(), examples.classes, TEST_PERCENT, seed + split
        )
        for model, predicted in _predictions(feature_sets, examples, test, seed):
            matrix = metrics.confusion(examples.classes[test], predicted, len(examples.labels))
            confusions[model].append(matrix)
    progress(1)
    summary = {"texts": len(examples), "splits": splits, "labels": examples.labels, "notes": notes}
    return summary | _results(confusions)


def _predictions(
    feature_sets: dict[str, FeatureSet], examples: Examples, test: Array, seed: int
) -> Iterator[tuple[tuple[str, str], Array]]:
    known = np.flatnonzero(~test)
    classes = examples.classes[known]
    for name, feature_set in feature_sets.items():
        features = feature_set(known)
        learners = {
            "decision tree": DecisionTreeClassifier(random_state=seed),
            "naive Bayes": MultinomialNB() if sparse.issparse(features) else GaussianNB(),
            "SGD": SGDClassifier(random_state=seed),
            "linear SVM": LinearSVC(random_state=seed),
        }
        if not features.shape[1] or len(set(classes)) < 2:
            learners = dict.fromkeys(learners, DummyClassifier())
        for learner_name, learner in learners.items():
            # The learners keep their defaults, as in the paper, whether or not those converge.
            with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
                learner.fit(features[known], classes)
            yield (name, learner_name), learner.predict(features[test])
    scores = fasttext.learn(examples.take(known), seed).scores(examples.texts[test].tolist())
    yield ("fastText", "fastText"), scores.argmax(axis=1)


def _results(confusions: dict[tuple[str, str], list[Array]]) -> dict[str, Any]:
    models = []
    for (features, learner), matrices in confusions.items():
        scores = pd.DataFrame(map(metrics.confusion_scores, matrices))
        models.append(
            {
                "model": " + ".join(dict.fromkeys([features, learner])),
                "features": features,
                "learner": learner,
                "accuracy": float(scores["accuracy"].mean()),
                "deviation": float(scores["accuracy"].std()),
                "macro_f1": float(scores["macro_f1"].mean()),
                "accuracies": scores["accuracy"].tolist(),
                "confusion": np.sum(matrices, axis=0).tolist(),
            }
        )
    table = pd.DataFrame(models).sort_values("accuracy", ascending=False, kind="stable")
    accuracies = pd.DataFrame(table["accuracies"].tolist(), table["model"])
    tested = next(iter(confusions.values()))[0].sum()
    pairs = significance.pairwise(accuracies, TEST_PERCENT / 100, step=1 / tested)
    beaten = {p["second"] for p in pairs if p["first"] == accuracies.index[0] and p["significant"]}
    crossed = table[table["features"] != table["learner"]].sort_index()
    grid = crossed.groupby("features")["accuracies"].agg(list)
    return {
        "best": accuracies.index[0],
        "models": table.assign(worse_than_best=table["model"].isin(beaten)).to_dict("records"),
        "anova": significance.anova(list(grid), ("features", "learner")),
        "pairs": pairs,
    }
