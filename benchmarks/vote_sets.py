"""The public sets of votes with gold labels, and how a consensus is scored on them."""

import numpy as np
import pandas as pd

from benchmarks.common import DATA
from mlcore.aggregation import Fit

# Every constant of `auto` and of the vote policy was chosen on the first six alone.
TUNING = ["adult", "movie_sentiment", "music_genre", "trec", "weather", "zencrowd_all"]
HELD_OUT = ["dog", "fact_eval", "product", "rte", "tweet_sentiment", "zencrowd_in"]


def load(name: str) -> tuple[pd.DataFrame, pd.Series]:
    """Ids stay numbers, on which crowd-kit is several times faster than on strings."""
    votes = pd.read_csv(DATA / "votes" / name / "votes.csv.gz")
    truth = pd.read_csv(DATA / "votes" / name / "truth.csv").set_index("item")["truth"]
    return votes, truth[truth.index.isin(votes["item"])]


def load_annotations(name: str) -> tuple[pd.DataFrame, pd.DataFrame]:
    votes, items = (
        pd.read_csv(DATA / "annotations" / name / file, dtype=str, keep_default_na=False)
        for file in ("votes.csv", "items.csv")
    )
    return votes, items.set_index("item")


def graded(fit: Fit, truth: pd.Series) -> pd.DataFrame:
    """`right` and `confidence` by item. A tie earns what a draw among its labels would."""
    table = fit.probabilities.loc[truth.index]
    confidence = table.max(axis=1)
    leaders = table.ge(confidence - 1e-9, axis=0).to_numpy()
    is_true = table.columns.to_numpy() == truth.to_numpy()[:, None]
    right = (leaders & is_true).sum(axis=1) / leaders.sum(axis=1)
    return pd.DataFrame({"right": right, "confidence": confidence})


def calibration_error(grades: pd.DataFrame) -> float:
    """The mean gap between confidence and accuracy, over ten equal ranges of confidence."""
    ranges = np.minimum(grades["confidence"] * 10, 9).astype(int)
    gaps = (grades["right"] - grades["confidence"]).groupby(ranges).sum()
    return float(gaps.abs().sum() / len(grades))


def show(title: str, rows: dict[str, dict[str, float]], *, means: bool = True) -> None:
    table = pd.DataFrame(rows).T
    if means:
        groups = {"tuning": TUNING, "held-out": HELD_OUT, "all": TUNING + HELD_OUT}
        for group, names in groups.items():
            table.loc[f"mean, {group}"] = table[table.index.isin(names)].mean()
    print(f"\n{title}\n{table.round(4).to_string()}", flush=True)
