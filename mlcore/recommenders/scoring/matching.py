"""The scorer that matches what items are like with what a person likes and writes about."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from mlcore.recommenders.scoring.query import Query, Shares, Space
from mlcore.recommenders.scoring.rows import Indices, SparseRows, Values, largest

ITEM_TRAITS, PROFILE_TRAITS = 1000, 300
# Weak traits are left out of a profile once its traits touch this many cells, to bound the time.
PROFILE_CELLS = 250_000


def dampened(amounts: Values) -> Values:
    """A tag given a hundred times says more than one given once, but not a hundred times more."""
    return np.asarray(np.sign(amounts) * np.log1p(np.abs(amounts)), np.float32)


def unit_vectors(amounts: SparseRows, rarity: Values) -> SparseRows:
    weighted = dampened(amounts.values) * rarity[amounts.columns]
    rows = replace(amounts, values=weighted).strongest(ITEM_TRAITS)
    owners = rows.row_numbers()
    norms = np.sqrt(np.bincount(owners, rows.values**2)) + 1e-12
    return replace(rows, values=(rows.values / norms[owners]).astype(np.float32))


@dataclass(frozen=True)
class Match:
    """The dot product of TF-IDF vectors of traits: features, review words or praised aspects.

    A person's profile is their stated interests plus `history_weight` times their items' vectors.
    With a weight of 0 the history is not read, and the rows may be anything, such as users.
    """

    space: Space
    traits: list[str]
    rarity: Values
    by_item: SparseRows
    by_trait: SparseRows
    history_weight: float = 1.0

    @classmethod
    def of(cls, space: Space, traits: list[str], amounts: SparseRows) -> Self:
        holders = np.bincount(amounts.columns, minlength=len(traits))
        rarity = np.log1p(len(amounts) / np.maximum(holders, 1)).astype(np.float32)
        vectors = unit_vectors(amounts, rarity)
        return cls(space, traits, rarity, vectors, vectors.transposed())

    @cached_property
    def numbers(self) -> dict[str, int]:
        return {trait: number for number, trait in enumerate(self.traits)}

    def with_items(self, items: Sequence[Mapping[str, float]]) -> Self:
        """More items, after the present ones. A new trait is as rare as it is among them."""
        numbers = dict(self.numbers)
        entries = [
            (row, numbers.setdefault(trait, len(numbers)), amount)
            for row, traits in enumerate(items)
            for trait, amount in traits.items()
        ]
        rows, columns, amounts = np.array(entries, float).reshape(-1, 3).T
        shape = (len(items), len(numbers))
        added = SparseRows.from_entries(rows.astype(int), columns.astype(int), amounts, shape)
        holders = np.bincount(added.columns, minlength=len(numbers))[len(self.traits) :]
        fresh = np.log1p((len(self.by_item) + len(items)) / holders).astype(np.float32)
        rarity = np.append(self.rarity, fresh)
        vectors = self.by_item.followed_by(unit_vectors(added, rarity))
        return type(self)(self.space, list(numbers), rarity, vectors, vectors.transposed())

    def scores(self, query: Query) -> Values:
        traits, stated, shown = query.once(("profile", id(self)), lambda: self._profile(query))
        return self.by_trait.picked(traits).combine(stated + shown)

    def shares(self, query: Query, items: Indices) -> list[Shares]:
        traits, stated, shown = query.once(("profile", id(self)), lambda: self._profile(query))
        names = [self.traits[trait] for trait in traits.tolist()]
        held = self.by_item.picked(items).block(traits).T
        shares = [Shares(self.space, names, stated[:, None] * held)]
        if self.history_weight:
            closeness = self.history_weight * self.by_item.picked(query.items).block(traits) @ held
            shares.append(query.item_shares(closeness))
        if self.space == "feature":
            common = np.maximum(shown, 0)[:, None] * np.maximum(held, 0)
            shares.append(Shares("common", names, common))
        return shares

    def _profile(self, query: Query) -> tuple[Indices, Values, Values]:
        """The strongest traits, with the weight that interests and that items give to each."""
        stated = np.zeros(len(self.traits), np.float32)
        interests = query.interests.get(self.space, {})
        if known := [trait for trait in interests if trait in self.numbers]:
            places = np.array([self.numbers[trait] for trait in known])
            weights = dampened(np.array([interests[trait] for trait in known]))
            weights *= self.rarity[places]
            stated[places] = weights / (np.linalg.norm(weights) + 1e-12)
        read = slice(None if self.history_weight else 0)
        own = self.by_item.picked(query.items[read])
        shown = own.combine(query.strengths[read] * self.history_weight)
        sizes = np.abs(stated + shown)
        traits: Indices = np.flatnonzero(sizes > 0)
        traits = traits[largest(sizes[traits], PROFILE_TRAITS)]
        cells = self.by_trait.lengths(traits)
        traits = traits[cells.cumsum() - cells < PROFILE_CELLS]
        return traits, stated[traits], shown[traits]
