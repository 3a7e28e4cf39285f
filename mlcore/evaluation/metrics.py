"""How good predictions are. Every result is made of plain values, ready for JSON."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

Array = NDArray[Any]


def _f1(right: Array, true: Array, predicted: Array) -> Array:
    return np.asarray(2 * right / np.maximum(true + predicted, 1))


def _macro_f1(right: Array, true: Array, predicted: Array) -> float:
    """The mean over the labels that occur, as a truth or as a prediction."""
    return float(_f1(right, true, predicted).sum() / max(np.count_nonzero(true + predicted), 1))


def confusion(truth: Array, predicted: Array, size: int) -> Array:
    """True label x predicted label, from labels numbered below `size`."""
    return np.bincount(truth * size + predicted, minlength=size * size).reshape(size, size)


def choice_scores(truth: Array, predicted: Array) -> dict[str, Any]:
    """From numbered labels."""
    size = max(truth.max(initial=0), predicted.max(initial=0)) + 1
    return confusion_scores(confusion(truth, predicted, size))


def confusion_scores(matrix: Array) -> dict[str, Any]:
    return {
        "items": int(matrix.sum()),
        "accuracy": float(matrix.trace() / max(matrix.sum(), 1)),
        "macro_f1": _macro_f1(matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)),
    }


def choice_report(
    truth: Iterable[Any], predicted: Iterable[Any], labels: Sequence[Any] = ()
) -> dict[str, Any]:
    """Scores, each label's precision and recall, and a confusion matrix with truths as rows."""
    truths, guesses = pd.Index(list(truth)), pd.Index(list(predicted))
    names = pd.Index(list(dict.fromkeys([*labels, *sorted({*truths, *guesses}, key=str)])))
    matrix = confusion(names.get_indexer(truths), names.get_indexer(guesses), len(names))
    right, true, picked = matrix.diagonal(), matrix.sum(axis=1), matrix.sum(axis=0)
    per_label = pd.DataFrame(
        {
            "label": names,
            "items": true,
            "precision": right / np.maximum(picked, 1),
            "recall": right / np.maximum(true, 1),
            "f1": _f1(right, true, picked),
        }
    )
    return confusion_scores(matrix) | {
        "labels": names.tolist(),
        "confusion": matrix.tolist(),
        "per_label": per_label.to_dict("records"),
    }


def multi_label_scores(truth: Array, predicted: Array) -> dict[str, Any]:
    """From item x label booleans. Accuracy counts each label of each item."""
    counts = [(truth & predicted).sum(axis=0), truth.sum(axis=0), predicted.sum(axis=0)]
    return {
        "items": len(truth),
        "accuracy": float((truth == predicted).mean()),
        "macro_f1": _macro_f1(*counts),
        "micro_f1": float(_f1(*np.sum(counts, axis=1))),
    }


def regression_scores(truth: Array, predicted: Array) -> dict[str, Any]:
    """From item x dimension numbers, as means over the dimensions."""
    error = predicted - truth
    covariance = ((truth - truth.mean(axis=0)) * predicted).mean(axis=0)
    spread = np.maximum(truth.std(axis=0) * predicted.std(axis=0), 1e-12)
    return {
        "items": len(truth),
        "mae": float(np.abs(error).mean()),
        "rmse": float(np.sqrt((error**2).mean(axis=0)).mean()),
        "correlation": float((covariance / spread).mean()),
    }


def calibration_error(truth: Array, probabilities: Array, bins: int = 10) -> float:
    """The mean gap between confidence and accuracy, over equal ranges of confidence."""
    confidence = probabilities.max(axis=1)
    gaps = confidence - (probabilities.argmax(axis=1) == truth)
    return float(np.abs(np.bincount((confidence * bins).astype(int), gaps)).sum() / len(truth))
