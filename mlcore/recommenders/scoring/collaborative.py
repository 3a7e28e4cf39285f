"""Scorers that learn from who liked what."""

from dataclasses import dataclass

import numpy as np

from mlcore.recommenders.scoring.query import Query, Shares
from mlcore.recommenders.scoring.rows import Indices, SparseRows, Values, largest


@dataclass(frozen=True)
class Popularity:
    """Each item's fans, as a share of the most liked item's."""

    fans: Values

    def scores(self, query: Query) -> Values:
        return self.fans

    def shares(self, query: Query, items: Indices) -> list[Shares]:
        return [Shares("popularity", [""], self.fans[None, items])]


@dataclass(frozen=True)
class ItemGraph:
    """Each item of the history adds its row of weights."""

    weights: SparseRows

    def scores(self, query: Query) -> Values:
        return self.weights.combine(query.items, query.strengths)

    def shares(self, query: Query, items: Indices) -> list[Shares]:
        return [query.item_shares(self.weights.block(query.items, items))]


@dataclass(frozen=True)
class UserGraph:
    """The nameless users whose likes overlap most with the history add their likes."""

    fans: SparseRows
    likes: SparseRows
    neighbours: int

    def scores(self, query: Query) -> Values:
        return self.likes.combine(*self._nearest(query))

    def shares(self, query: Query, items: Indices) -> list[Shares]:
        users, _ = self._nearest(query)
        closeness = self.fans.block(query.items, users) @ self.likes.block(users, items)
        return [query.item_shares(closeness)]

    def _nearest(self, query: Query) -> tuple[Indices, Values]:
        overlap = self.fans.combine(query.items, query.strengths)
        users = largest(np.abs(overlap), self.neighbours)
        return users, overlap[users]


@dataclass(frozen=True)
class Factors:
    """Solves for the history's own factors, as one step of alternating least squares would.

    The solution is linear in the history, which makes each item's share exact (Hu, Koren and
    Volinsky 2008, section 5). `gram` is the regularised product of `vectors` with itself.
    """

    vectors: Values
    gram: Values
    confidence: float

    def scores(self, query: Query) -> Values:
        return self.vectors @ self.taste(query)

    def shares(self, query: Query, items: Indices) -> list[Shares]:
        return [self.shares_of(query, self.vectors[items])]

    def taste(self, query: Query) -> Values:
        return self._solve(query, query.strengths @ self.vectors[query.items])

    def shares_of(self, query: Query, vectors: Values) -> Shares:
        return query.item_shares(self.vectors[query.items] @ self._solve(query, vectors.T))

    def _solve(self, query: Query, targets: Values) -> Values:
        seen = self.vectors[query.items]
        extra = np.maximum(self.confidence * np.abs(query.strengths) - 1, 0)
        solved = np.linalg.solve(self.gram + (seen.T * extra) @ seen, self.confidence * targets)
        return solved.astype(np.float32)
