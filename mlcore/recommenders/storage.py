"""A recommender's folder: `recommender.json` and NumPy arrays, which are mapped and not read.

In the JSON, `{"array": N}` is the file `N.npy`, and `{"object": N}` is the N-th of `objects`.
"""

import json
from dataclasses import fields
from pathlib import Path
from typing import Any

import numpy as np

from mlcore.recommenders.folders import opening, replacing
from mlcore.recommenders.ratings import RatingBaseline
from mlcore.recommenders.recommender import Recommender
from mlcore.recommenders.scoring import cold_start, collaborative, context, hybrids, matching, rows

FORMAT = 1
MANIFEST = "recommender.json"
# Stored folders rely on these names and on their classes' fields.
TYPES: dict[str, Any] = {
    "recommender": Recommender,
    "rating-baseline": RatingBaseline,
    "sparse-rows": rows.SparseRows,
    "cold-start": cold_start.ColdStart,
    "popularity": collaborative.Popularity,
    "item-graph": collaborative.ItemGraph,
    "user-graph": collaborative.UserGraph,
    "factors": collaborative.Factors,
    "match": matching.Match,
    "boosted": hybrids.Boosted,
    "weighted": hybrids.Weighted,
    "switching": hybrids.Switching,
    "cascade": hybrids.Cascade,
    "pre-filtered": context.PreFiltered,
    "post-filtered": context.PostFiltered,
    "context-factors": context.ContextFactors,
}
NAMES = {kind: name for name, kind in TYPES.items()}


def save(recommender: Recommender, folder: Path) -> None:
    """Write the whole folder or nothing. Processes that have the old one open keep reading it."""
    with replacing(folder, MANIFEST) as draft:
        objects: list[dict[str, Any]] = []
        written: dict[int, dict[str, int]] = {}

        def encode(value: Any) -> Any:
            if isinstance(value, list):
                return [encode(entry) for entry in value]
            if id(value) not in written and isinstance(value, np.ndarray):
                np.save(draft / f"{len(written)}.npy", value, allow_pickle=False)
                written[id(value)] = {"array": len(written)}
            elif id(value) not in written and type(value) in NAMES:
                contents = {part.name: encode(getattr(value, part.name)) for part in fields(value)}
                written[id(value)] = {"object": len(objects)}
                objects.append({"type": NAMES[type(value)], "fields": contents})
            return written.get(id(value), value)

        encode(recommender)
        (draft / MANIFEST).write_text(json.dumps({"format": FORMAT, "objects": objects}))


def load(folder: Path) -> Recommender:
    objects: list[Any] = []

    def decode(value: Any) -> Any:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return [decode(entry) for entry in value]
        if isinstance(value, dict) and "array" in value:
            return np.asarray(np.load(folder / f"{int(value['array'])}.npy", mmap_mode="r"))
        return objects[value["object"]] if isinstance(value, dict) and "object" in value else value

    with opening(folder, MANIFEST, FORMAT, "recommender") as manifest:
        for stored in manifest["objects"]:
            contents = {name: decode(value) for name, value in stored["fields"].items()}
            objects.append(TYPES[stored["type"]](**contents))
        recommender: Recommender = objects[-1]
        return recommender
