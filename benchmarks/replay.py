"""Votes saved on recorded studies: python -m benchmarks.replay [savings targets text forecasts]"""

import sys
from collections.abc import Iterator
from functools import partial

import pandas as pd

from benchmarks.vote_sets import HELD_OUT, TUNING, graded, load, load_annotations, show
from mlcore.aggregation import Fit, fit
from mlcore.aggregation.text_vote import text_prior
from mlcore.voting import forecast, replay

SHUFFLES = 5


def shuffles(votes: pd.DataFrame) -> Iterator[pd.DataFrame]:
    return (votes.sample(frac=1, random_state=seed) for seed in range(SHUFFLES))


def accuracy(result: Fit, truth: pd.Series) -> float:
    return float(graded(result, truth)["right"].mean())


def majority(votes: pd.DataFrame, count: int) -> Fit:
    return fit(votes.groupby("item").head(count), "majority")


def sets_with(count: int) -> Iterator[tuple[str, pd.DataFrame, pd.Series]]:
    """Each set's items that have at least `count` votes."""
    for name in TUNING + HELD_OUT:
        votes, truth = load(name)
        votes = votes[votes.groupby("item")["label"].transform("size") >= count]
        if len(truth := truth[truth.index.isin(votes["item"])]):
            yield name, votes, truth


def savings() -> None:
    for count, budget in ((3, 1.5), (5, 2.25)):
        rows = {}
        for name, votes, truth in sets_with(count):
            runs = [
                {
                    "majority": accuracy(majority(shuffled, count), truth),
                    "replay": accuracy(replay(shuffled, budget), truth),
                }
                for shuffled in shuffles(votes)
            ]
            rows[name] = dict(pd.DataFrame(runs).mean())
        show(f"Majority of {count} votes, and replay at {budget} an item", rows)


def targets() -> None:
    """What a target confidence buys with no budget, at five votes an item at most."""
    rows: dict[str, dict[str, float]] = {}
    for name, votes, truth in sets_with(5):
        votes = next(shuffles(votes))
        rows[name] = {f"majority of {n}": accuracy(majority(votes, n), truth) for n in (3, 5)}
        for target in (0.8, 0.9):
            result = replay(votes, 5, max_votes=5, target_confidence=target)
            rows[name][f"accuracy at {target}"] = accuracy(result, truth)
            rows[name][f"votes at {target}"] = result.items["votes"].mean()
    show("A target confidence", rows)


def text() -> None:
    rows = {}
    for name in ("weather", "rationales_dynasent"):
        votes, items = load_annotations(name)
        truth, voter = (
            items["truth"][items["truth"] != ""],
            partial(text_prior, texts=items["text"]),
        )
        runs = [
            {
                "votes alone": accuracy(replay(shuffled, 1.5), truth),
                "with text": accuracy(replay(shuffled, 1.5, text_voter=voter), truth),
                "majority of 3": accuracy(majority(shuffled, 3), truth),
                "majority of 5": accuracy(majority(shuffled, 5), truth),
            }
            for shuffled in shuffles(votes)
        ]
        rows[name] = dict(pd.DataFrame(runs).mean())
    show("What the text adds at 1.5 votes an item", rows, means=False)


def forecasts() -> None:
    """From 1.5 votes an item: the gain that the curve expects of one more, and the real gain."""
    rows = {}
    for name in TUNING + HELD_OUT:
        votes, truth = load(name)
        early, late = replay(votes, 1.5), replay(votes, 2.5)
        expected = forecast(early, extra_votes=1)["accuracy"]
        rows[name] = {
            "expected now": expected.iloc[0],
            "real now": accuracy(early, truth),
            "expected gain": expected.iloc[-1] - expected.iloc[0],
            "real gain": accuracy(late, truth) - accuracy(early, truth),
        }
    show("The forecast", rows)


if __name__ == "__main__":
    parts = {part.__name__: part for part in (savings, targets, text, forecasts)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
