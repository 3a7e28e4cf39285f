"""Word vectors against their targets.

python -m benchmarks.vectors train FOLDER [METHOD...]   time and memory on IMDB; saves the vectors
"""

import argparse
import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import pandas as pd

from benchmarks.common import DATA, timed
from mlcore.vectors.training import METHODS, Settings, train_vectors
from mlcore.vectors.writing import write_vectors

BARE = "bare-gensim"


def shuffled(name: str) -> pd.DataFrame:
    table = pd.read_csv(DATA / "text" / name / f"{name}.csv.gz", keep_default_na=False)
    return table.sample(frac=1, random_state=0)


def train_one(method: str, folder: Path) -> str:
    texts = shuffled("imdb")["text"].tolist()
    if method == BARE:
        from gensim.models import Word2Vec

        from mlcore.vectors.corpus import as_corpus

        # gensim gets its tokens for free, while our time includes tokenising and saving.
        corpus = as_corpus(texts)
        with timed() as timing:
            size = len(Word2Vec(corpus, sg=1, workers=1, seed=0).wv)
    else:
        METHODS[method]
        with timed() as timing:
            vectors = train_vectors(texts, method, Settings())
            write_vectors(vectors, folder / f"{method}.txt")
        size = len(vectors)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6
    return f"{method:12} {size:,} words  {timing.cpu:.0f} CPU s  {timing.wall:.0f} s  {peak:.2f} GB"


def train(folder: Path, names: list[str]) -> None:
    for method in names or [*METHODS.names, BARE]:
        # A fresh process each, so that peak memory is the method's own.
        with ProcessPoolExecutor(1, get_context("spawn")) as pool:
            print(pool.submit(train_one, method, folder).result(), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=["train"])
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*")
    options = parser.parse_args()
    options.folder.mkdir(exist_ok=True)
    train(options.folder, options.names)
