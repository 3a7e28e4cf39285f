"""What highlights are worth to the n-gram model, on the Yelp reviews of Sen et al. (2020).

The model's settings were chosen on the odd-numbered reviews, so the even ones are the test.
"""

import numpy as np
import pandas as pd

from benchmarks.common import DATA
from mlcore.aggregation import aggregate
from mlcore.classify import train
from mlcore.lexicon import highlights_by_item
from mlcore.tables import read_items, read_votes

SPLITS = 20


def main() -> None:
    folder = DATA / "annotations" / "yelp_hat"
    items, votes = read_items(folder / "items.csv"), read_votes(folder / "votes.csv")
    items["crowd"] = items["item"].map(aggregate(votes, "majority").set_index("item")["label"])
    items["highlights"] = list(map(highlights_by_item(votes).get, items["item"]))
    test, pool = items.iloc[::2], items.iloc[1::2]
    pool = pool[pool["crowd"].isin(items["truth"])]

    def accuracy(size: int, seed: int, highlighted: bool, unlabelled: bool) -> float:
        known = pool.sample(frac=1, random_state=seed)[: None if unlabelled else size]
        labels = known["crowd"].where(np.arange(len(known)) < size)
        highlights = known["highlights"] if highlighted else None
        model = train(known["text"], labels, model="ngrams", highlights=highlights)
        return np.mean(model.predict(test["text"])["label"].array == test["truth"].array)

    def summary(size: int, *uses: bool) -> str:
        runs = pd.Series([accuracy(size, seed, *uses) for seed in range(SPLITS)])
        return f"{runs.mean():.3f} ± {runs.sem():.3f}"

    results = {
        name: {size: summary(size, *uses) for size in (100, 200)}
        for name, uses in {
            "labels alone": (False, False),
            "with highlights": (True, False),
            "and unlabelled texts": (True, True),
        }.items()
    }
    print(pd.DataFrame(results))


if __name__ == "__main__":
    main()
