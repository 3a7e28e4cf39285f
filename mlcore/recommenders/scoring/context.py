"""Scorers that heed the situation, such as `night` (Adomavicius and Tuzhilin 2011).

With no context, or one that training never met, each gives its general answer.
"""

from dataclasses import dataclass

import numpy as np

from mlcore.recommenders.scoring.collaborative import Factors
from mlcore.recommenders.scoring.query import Query, Scorer, Shares
from mlcore.recommenders.scoring.rows import Indices, Values


@dataclass(frozen=True)
class PreFiltered:
    """A part for each context, trained on that context's feedback alone."""

    general: Scorer
    contexts: list[str]
    parts: list[Scorer]

    def scores(self, query: Query) -> Values:
        return query.scores(self._choice(query))

    def shares(self, query: Query, items: Indices) -> list[Shares]:
        return self._choice(query).shares(query, items)

    def _choice(self, query: Query) -> Scorer:
        part = dict(zip(self.contexts, self.parts, strict=True)).get(query.context or "")
        return part if part is not None and query.unit(part) else self.general


@dataclass(frozen=True)
class PostFiltered:
    """Moves each score by `lifts[context, item]` times its size."""

    part: Scorer
    contexts: list[str]
    lifts: Values

    def scores(self, query: Query) -> Values:
        return query.scores(self.part) + self._change(query)

    def shares(self, query: Query, items: Indices) -> list[Shares]:
        change = Shares("context", [query.context or ""], self._change(query)[None, items])
        return [*self.part.shares(query, items), change]

    def _change(self, query: Query) -> Values:
        scores = query.scores(self.part)
        if query.context not in self.contexts:
            return np.zeros_like(scores)
        return np.asarray(np.abs(scores) * self.lifts[self.contexts.index(query.context)])


@dataclass(frozen=True)
class ContextFactors:
    """One taste for each person, and `vectors[context, item]` for each item in each context."""

    general: Factors
    contexts: list[str]
    vectors: Values

    def scores(self, query: Query) -> Values:
        return self._vectors(query) @ self.general.taste(query)

    def shares(self, query: Query, items: Indices) -> list[Shares]:
        return [self.general.shares_of(query, self._vectors(query)[items])]

    def _vectors(self, query: Query) -> Values:
        if query.context not in self.contexts:
            return self.general.vectors
        return np.asarray(self.vectors[self.contexts.index(query.context)])
