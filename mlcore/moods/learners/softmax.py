"""Multinomial logistic regression on counts."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits


@dataclass(frozen=True, eq=False)
class Softmax:
    weights: NDArray[np.float64]  # A row an input, a column a class.
    biases: NDArray[np.float64]

    @classmethod
    def fit(cls, inputs: Any, counts: NDArray[Any], *, strength: float) -> "Softmax":
        """`counts[i, c]` observations put row `i` in class `c`. `strength` is scikit-learn's C."""
        rows, classes = np.nonzero(counts)
        fitted = LogisticRegression(C=strength, max_iter=500)
        # The products are small: on a busy machine, more threads only wait for each other.
        with threadpool_limits(1):
            fitted.fit(inputs[rows], classes, sample_weight=counts[rows, classes])
        weights = np.zeros((inputs.shape[1], counts.shape[1]))
        biases = np.full(counts.shape[1], -1e3)  # A class that was never seen is never predicted.
        biases[fitted.classes_] = 0
        # For two classes, scikit-learn scores only the second.
        scored = fitted.classes_[-len(fitted.coef_) :]
        weights[:, scored], biases[scored] = fitted.coef_.T, fitted.intercept_
        return cls(weights, biases)

    def shares(self, inputs: Any) -> NDArray[np.float64]:
        scores = inputs @ self.weights + self.biases
        odds = np.exp(scores - scores.max(axis=1, keepdims=True))
        return np.asarray(odds / odds.sum(axis=1, keepdims=True))
