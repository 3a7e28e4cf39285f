"""Extremely randomised trees (Geurts, Ernst and Wehenkel 2006), kept as plain arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

TREES = 300
MOST_LEAVES = 1500  # Bounds the stored size, however many tracks there are.


@dataclass(frozen=True, eq=False)
class Forest:
    """All trees' nodes, end to end. A row above a node's threshold goes to its second child."""

    roots: NDArray[np.intp]
    children: NDArray[np.intp]  # Each is -1 at a leaf.
    columns: NDArray[np.intp]
    thresholds: NDArray[np.float64]
    values: NDArray[np.float64]

    @classmethod
    def fit(cls, inputs: NDArray[np.float64], classes: NDArray[np.intp], seed: int) -> "Forest":
        from sklearn.ensemble import ExtraTreesClassifier

        fitted = ExtraTreesClassifier(
            TREES,
            max_features=0.5,
            max_leaf_nodes=MOST_LEAVES,
            random_state=seed,
        ).fit(inputs, classes)
        trees = [member.tree_ for member in fitted.estimators_]
        sizes = [tree.node_count for tree in trees]
        roots = np.cumsum([0, *sizes[:-1]])
        children = np.vstack([np.c_[tree.children_left, tree.children_right] for tree in trees])
        return cls(
            roots,
            np.where(children < 0, -1, children + roots.repeat(sizes)[:, None]),
            np.concatenate([tree.feature for tree in trees]),
            np.concatenate([tree.threshold for tree in trees]),
            np.concatenate([tree.value[:, 0] for tree in trees]),
        )

    def shares(self, inputs: NDArray[np.float64]) -> NDArray[np.float64]:
        total = np.zeros((len(inputs), self.values.shape[1]))
        for root in self.roots:
            nodes, rows = np.full(len(inputs), root), np.arange(len(inputs))
            while len(rows := rows[self.children[nodes[rows], 0] >= 0]):
                at = nodes[rows]
                above = inputs[rows, self.columns[at]] > self.thresholds[at]
                nodes[rows] = self.children[at, above.astype(np.intp)]
            total += self.values[nodes]
        return total / len(self.roots)
