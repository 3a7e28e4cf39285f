"""A recommender's folder. Its contents are a list of objects, of which the last is the whole.

Scorers share parts, so a field that holds `{"object": N}` holds the N-th of that list.
"""

from dataclasses import fields
from pathlib import Path
from typing import Any

from mlcore.folders import FolderKind
from mlcore.recommenders.ratings import RatingBaseline
from mlcore.recommenders.recommender import Recommender
from mlcore.recommenders.scoring import cold_start, collaborative, context, hybrids, matching, rows

FOLDER = FolderKind("recommender", format=1, mapped=True)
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
    objects: list[dict[str, Any]] = []
    written: dict[int, dict[str, int]] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, list):
            return [encode(entry) for entry in value]
        if type(value) in NAMES and id(value) not in written:
            contents = {part.name: encode(getattr(value, part.name)) for part in fields(value)}
            written[id(value)] = {"object": len(objects)}
            objects.append({"type": NAMES[type(value)], "fields": contents})
        return written.get(id(value), value)

    encode(recommender)
    FOLDER.write(folder, objects)


def load(folder: Path) -> Recommender:
    objects: list[Any] = []

    def decode(value: Any) -> Any:
        if isinstance(value, list) and value and isinstance(value[0], dict):
            return [decode(entry) for entry in value]
        return objects[value["object"]] if isinstance(value, dict) and "object" in value else value

    with FOLDER.reading(folder) as stored:
        for each in stored:
            contents = {name: decode(value) for name, value in each["fields"].items()}
            objects.append(TYPES[each["type"]](**contents))
        recommender: Recommender = objects[-1]
        return recommender
