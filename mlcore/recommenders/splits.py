"""Feedback as queries: each user's history, and what was held out from it."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from mlcore.recommenders.feedback import Feedback
from mlcore.recommenders.recommender import shortened
from mlcore.recommenders.scoring.query import Query
from mlcore.recommenders.scoring.rows import Indices, Mask

HELD_OUT_SHARE = 0.2


def user_queries(feedback: Feedback, users: Collection[int]) -> Iterator[tuple[int, Query]]:
    words, mentions = (
        traits.summed_by(feedback.user, len(feedback.users))
        for traits in (feedback.words, feedback.mentions)
    )
    pairs = feedback.pairs
    for user, own in enumerate(feedback.pairs_by_user()):
        if user in users:
            query = Query(
                pairs.item[own],
                pairs.strength[own],
                {"word": words.of(user), "aspect": mentions.of(user)},
            )
            yield user, shortened(query, len(feedback.items))


class Case(NamedTuple):
    """A user in a context, and the held-out items that a good ranking puts first."""

    user: int
    history: Query
    relevant: Indices

    def query(self) -> Query:
        """A new query each time, as a query keeps the scores that it has been given."""
        return replace(self.history)


@dataclass(frozen=True)
class Split:
    """With `only_likes`, a held-out skip or low rating is no hit."""

    train: Feedback
    test: Feedback
    only_likes: bool = True

    @cached_property
    def cases(self) -> list[Case]:
        test = self.test
        wanted = (test.pairs.strength[test.pairs.of_event] > 0) | (not self.only_likes)
        groups: dict[tuple[int, int], set[int]] = {}
        for user, context, item in np.c_[test.user, test.context, test.item][wanted].tolist():
            groups.setdefault((user, context), set()).add(item)
        queries = dict(user_queries(self.train, {user for user, _ in groups}))
        names = [*test.contexts, None]
        return [
            Case(user, replace(queries[user], context=names[context]), np.array(sorted(items)))
            for (user, context), items in sorted(groups.items())
        ]


def split_at(feedback: Feedback, held_out: Mask, *, only_likes: bool = True) -> Split:
    """Hold out some of `feedback.pairs`, each with all of its events."""
    events = held_out[feedback.pairs.of_event]
    return Split(feedback.events(~events), feedback.events(events), only_likes)


def random_splits(feedback: Feedback, users: int, seed: int) -> Iterator[Split]:
    """Up to five splits that hold out different fifths of the pairs of at most `users` users."""
    generator, pairs = np.random.default_rng(seed), feedback.pairs
    folds = generator.permutation(len(pairs.user)) % round(1 / HELD_OUT_SHARE)
    sampled = np.isin(pairs.user, generator.permutation(len(feedback.users))[:users])
    return (split_at(feedback, sampled & (folds == fold)) for fold in np.unique(folds))
