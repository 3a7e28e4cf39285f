"""Aggregation beside crowd-kit: python -m benchmarks.aggregation [accuracy confidence ...]"""

import resource
import sys
import warnings

import numpy as np
import pandas as pd

from benchmarks.common import timed
from benchmarks.simulated_crowd import simulate
from benchmarks.vote_sets import (
    HELD_OUT,
    TUNING,
    calibration_error,
    graded,
    load,
    load_annotations,
    show,
)
from mlcore.aggregation import METHODS, aggregate, fit, fit_scale

GOLD_ITEMS, GOLD_DRAWS, REPEATS = 50, 3, 2


def accuracy() -> None:
    from crowdkit.aggregation import DawidSkene

    warnings.simplefilter("ignore")
    rows, seconds = {}, {"auto": 0.0, "crowd-kit": 0.0}
    for name in TUNING + HELD_OUT:
        votes, truth = load(name)
        rows[name] = {m: graded(fit(votes, m), truth)["right"].mean() for m in METHODS.names}
        theirs = votes.rename(columns={"item": "task", "annotator": "worker"})
        for _ in range(REPEATS):
            with timed() as peer:
                labels = DawidSkene().fit_predict(theirs)
            with timed() as ours:
                result = aggregate(votes)
            seconds["crowd-kit"] += peer.cpu / REPEATS
            seconds["auto"] += ours.cpu / REPEATS
        rows[name]["crowd-kit"] = (labels[truth.index] == truth).mean()
        said = result.set_index("item")["label"]
        rows[name]["auto, ties wrong"] = (said[truth.index] == truth).mean()
    show("Accuracy", rows)
    print("CPU seconds over all sets:", {name: round(cpu, 2) for name, cpu in seconds.items()})


def confidence() -> None:
    """`sure` is the share of labels with a confidence of .95 or more, and `right` is of those."""

    def scores(grades: pd.DataFrame, prefix: str) -> dict[str, float]:
        sure = grades["confidence"] >= 0.95
        return {
            f"{prefix}error": calibration_error(grades),
            f"{prefix}sure": sure.mean(),
            f"{prefix}right": grades["right"][sure].mean(),
        }

    rows = {}
    for name in TUNING + HELD_OUT:
        votes, truth = load(name)
        plain = fit(votes)
        golds = [truth.sample(GOLD_ITEMS, random_state=draw) for draw in range(GOLD_DRAWS)]
        with_gold = [
            scores(graded(fit(votes, known=gold), truth.drop(gold.index)), "gold: ")
            for gold in golds
        ]
        rows[name] = scores(graded(plain, truth), "") | dict(pd.DataFrame(with_gold).mean())
    show(f"Calibration of auto, with no gold and with {GOLD_ITEMS} gold items", rows)


def skills() -> None:
    """How often the interval holds an annotator's accuracy on gold, where that has 30 answers."""
    rows = {}
    for name in TUNING + HELD_OUT:
        votes, truth = load(name)
        marked = votes[votes["item"].isin(truth.index)]
        right = (marked["label"] == marked["item"].map(truth)).groupby(marked["annotator"])
        people = fit(votes).annotators.set_index("annotator").join(right.mean().rename("true"))
        people = people.loc[right.size().index[right.size() >= 30]]
        rows[name] = {
            "covered": people["true"].between(people["skill_low"], people["skill_high"]).mean(),
            "error": (people["skill"] - people["true"]).abs().mean(),
        }
    show("Skill intervals", rows)


def scales() -> None:
    votes, items = load_annotations("snow_valence")
    votes, truth = votes.astype({"label": float}), items["truth"].astype(float)
    rows = {}
    for count in (3, 5, 10):
        shuffles = [votes.sample(frac=1, random_state=seed) for seed in range(20)]
        errors = [
            {
                "mean": part.groupby("item")["label"].mean() - truth,
                "model": fit_scale(part).items.set_index("item")["label"] - truth,
            }
            for part in (shuffled.groupby("item").head(count) for shuffled in shuffles)
        ]
        pooled = pd.concat(map(pd.DataFrame, errors))
        rows[f"{count} ratings"] = dict(pooled.abs().mean().add_prefix("MAE, ")) | dict(
            np.sqrt((pooled**2).mean()).add_prefix("RMSE, ")
        )
        estimates = pooled.add(truth[pooled.index].to_numpy(), axis=0)
        correlations = estimates.apply(
            lambda column: np.corrcoef(column, truth[column.index])[0, 1]
        )
        rows[f"{count} ratings"] |= dict(correlations.add_prefix("r, "))
    show("Distance from gold on snow_valence", rows, means=False)


def large() -> None:
    """Run it alone, since the peak of memory is the whole process's."""
    skill = np.random.default_rng(0).uniform(0.4, 0.95, 10_000)
    votes, truth = simulate(skill, items=2_000_000, votes=5, labels=4)
    with timed() as timing:
        result = aggregate(votes)
    right = (result["label"] == result["item"].map(truth)).mean()
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    print(
        f"{len(votes):,} simulated votes: {timing.cpu:.1f} CPU s, {peak:.2f} GB, {right:.3f} right"
    )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (large, accuracy, confidence, skills, scales)}
    for chosen in sys.argv[1:] or parts:
        parts[chosen]()
