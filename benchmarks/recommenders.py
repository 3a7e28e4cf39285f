"""Recommenders: `quality` on public data, `aspects` for what they add, `scale` on simulated data.

python -m benchmarks.recommenders quality|aspects|scale
"""

import resource
import sys
import tempfile
import time
import zlib
from pathlib import Path

import numpy as np
import pandas as pd
from implicit.cpu.als import AlternatingLeastSquares

from benchmarks.common import DATA, timed
from mlcore.aspects.opinions import find_opinions
from mlcore.recommenders import storage
from mlcore.recommenders.building import build_feedback
from mlcore.recommenders.evaluation import compare, evaluate
from mlcore.recommenders.history import History
from mlcore.recommenders.metrics import hit_table, ndcg
from mlcore.recommenders.splits import Split, split_at
from mlcore.recommenders.training import train
from mlcore.tables import read_interactions

LASTFM = "music/hetrec_lastfm/user_artists.csv.gz"
AMAZON = "reviews/amazon_instruments/amazon_instruments.csv.gz"
USERS, ITEMS, INTERACTIONS, TASTES = 100_000, 100_000, 5_000_000, 200
MOODS = ["happy", "angry", "sad", "relaxed"]


def is_held_out(user: str, item: str) -> bool:
    return zlib.crc32(f"{user}|{item}".encode()) % 5 == 0


def public_split(path: str) -> Split:
    """Every held-out row is relevant. No held-out review is read, even to find aspect terms."""
    table, opinions = read_interactions(DATA / path), None
    if "text" in table:
        table.loc[list(map(is_held_out, table["user"], table["item"])), "text"] = ""
        opinions = find_opinions(table["text"].tolist())
    feedback = build_feedback(table, opinions=opinions)
    pairs = zip(feedback.pairs.user, feedback.pairs.item, strict=True)
    held_out = [is_held_out(feedback.users[user], feedback.items[item]) for user, item in pairs]
    return split_at(feedback, np.array(held_out), only_likes=False)


def shown(figure: dict[str, float] | None) -> str:
    return "{value:.4f} ({low:.4f} to {high:.4f})".format(**figure) if figure else "-"


def implicit_default(split: Split) -> float:
    likes = split.train.likes.sign()
    model = AlternatingLeastSquares(random_state=0)
    model.fit(likes, show_progress=False)
    users, relevant = [case.user for case in split.cases], [case.relevant for case in split.cases]
    rankings, _ = model.recommend(users, likes[users], N=10)
    return ndcg(hit_table(rankings, relevant, 10), np.array([*map(len, relevant)])).mean()


def quality() -> None:
    for path in (AMAZON, LASTFM):
        with timed() as timing:
            split = public_split(path)
            recommender = train(split.train)
            figures = evaluate(recommender, split)
        print(f"{path}: auto in {timing.cpu:.0f} CPU s, {recommender.recipe}")
        print(*(f"  {name} {shown(figure)}" for name, figure in figures.items()), sep="\n")
        for model in ("ease", "popularity"):
            print(f"  ndcg of {model}", shown(evaluate(train(split.train, model), split)["ndcg"]))
        print(f"  ndcg of implicit's ALS at its defaults {implicit_default(split):.4f}")


def aspects() -> None:
    for row in compare(public_split(AMAZON))["models"]:
        figures = (f"{name} {shown(row.get(name))}" for name in ("ndcg", "aspect_gain"))
        errors = (f"{name} {row[name]['value']:.3f}" for name in ("mae", "rmse", "coverage"))
        print(f"{row['model']:<13} aspects={row['aspects']!s:<5}", *figures, *errors, sep="  ")


def simulate(folder: Path) -> pd.DataFrame:
    """Listeners with two tastes each and a long tail of tracks. Returns the tracks' features."""
    generator = np.random.default_rng(0)
    activity = generator.lognormal(0, 1, USERS)
    user = generator.choice(USERS, INTERACTIONS, p=activity / activity.sum())
    tastes = (TASTES * generator.random((USERS, 2)) ** 2).astype(int)
    taste = tastes[user, generator.integers(2, size=INTERACTIONS)]
    item = (ITEMS // TASTES * generator.random(INTERACTIONS) ** 2).astype(int) * TASTES + taste
    strays = generator.random(INTERACTIONS) < 0.3
    item[strays] = ITEMS * generator.random(strays.sum()) ** 3
    table = {"user": user, "item": item, "weight": generator.geometric(0.2, INTERACTIONS)}
    pd.DataFrame(table).to_csv(folder / "plays.csv", index=False)
    tracks = np.arange(ITEMS)
    tags = [tracks % TASTES, *(TASTES + (2000 * generator.random((6, ITEMS)) ** 3).astype(int))]
    names = np.concatenate([*(tag.astype(str) for tag in tags), generator.choice(MOODS, ITEMS)])
    return pd.DataFrame({"item": np.tile(tracks.astype(str), 8), "feature": names})


def scale() -> None:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        features = simulate(folder)
        with timed() as timing:
            feedback = build_feedback(read_interactions(folder / "plays.csv"), features=features)
            storage.save(train(feedback), folder / "model")
        peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
        size = sum(path.stat().st_size for path in (folder / "model").iterdir()) / 2**20
        print(
            f"read, tuned and trained in {timing.cpu:.0f} CPU s, {peak:.2f} GB; {size:.0f} MB saved"
        )
        serve(folder / "model", features["item"][features["feature"] == "relaxed"].tolist())


def serve(folder: Path, relaxed: list[str]) -> None:
    with timed() as timing:
        recommender = storage.load(folder)
        mask = recommender.select(relaxed)
    print(f"opened in {timing.cpu:.2f} CPU s: {recommender.recipe}")
    generator = np.random.default_rng(1)
    for length in (0, 5, 50, 2000):
        for label, candidates in (("all", None), ("one mood", mask)):
            seconds = []
            for _ in range(100):
                heard = (ITEMS * generator.random(length) ** 3).astype(int).astype(str).tolist()
                history = History(likes=heard[length // 5 :], skips=heard[: length // 5])
                start = time.process_time()
                recommender.recommend(history, 10, candidates)
                seconds.append(time.process_time() - start)
            median, slow = 1000 * np.quantile(seconds, [0.5, 0.95])
            print(
                f"history of {length}, {label}: median {median:.1f} CPU ms, 95% within {slow:.1f}"
            )


if __name__ == "__main__":
    for part in sys.argv[1:] or ["quality"]:
        {"quality": quality, "aspects": aspects, "scale": scale}[part]()
