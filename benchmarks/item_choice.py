"""How many labels the model's own choice of items needs, to match labels in random order.

python -m benchmarks.item_choice [SET ...] [--model auto]
"""

import argparse

import numpy as np
import pandas as pd

from benchmarks.text_sets import train_and_test
from mlcore.classify import Model, train, worth_labelling

START, STEP, BUDGET = 100, 100, 1200
POOL = 5000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sets", nargs="*", default=["chnsenticorp", "tweeteval_emotion"])
    parser.add_argument("--model", default="ngrams")
    parser.add_argument("--runs", type=int, default=3)
    options = parser.parse_args()
    for name in options.sets:
        known, test = train_and_test(name)
        test = test.sample(frac=1, random_state=0)[:POOL]
        runs = [
            run(known.sample(frac=1, random_state=seed)[:POOL], test, options.model)
            for seed in range(options.runs)
        ]
        mean = pd.DataFrame(runs).mean()
        random, chosen = mean.pop("random"), mean
        enough = chosen.index[chosen >= random]
        print(f"{name}: {BUDGET} labels in random order give {random:.3f}")
        print(f"  chosen: {chosen.round(3).to_dict()}")
        print(f"  matched with {enough[0] if len(enough) else 'more'} labels", flush=True)


def run(pool: pd.DataFrame, test: pd.DataFrame, kind: str) -> dict[int | str, float]:
    def fit(rows: pd.DataFrame) -> Model:
        return train(rows["text"], rows["label"], model=kind)

    def accuracy(model: Model) -> float:
        return np.mean(model.predict(test["text"])["label"].array == test["label"].array)

    scores: dict[int | str, float] = {"random": accuracy(fit(pool[:BUDGET]))}
    labelled = pool[:START]
    while len(labelled) < BUDGET:
        model, rest = fit(labelled), pool.drop(labelled.index)
        if len(labelled) >= BUDGET // 2:
            scores[len(labelled)] = accuracy(model)
        best = np.argsort(-worth_labelling(model, rest["text"]))[:STEP]
        labelled = pd.concat([labelled, rest.iloc[best]])
    return scores


if __name__ == "__main__":
    main()
