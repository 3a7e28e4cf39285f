"""The catalog's moods in numbers, as the last `COMBINE` counted them."""

from typing import Any

from mlcore.moods.folksonomy import MOODS
from recommend.catalog.models import Track
from recommend.moods.freshness import COMBINE, freshness
from recommend.moods.reports import report


def overview() -> dict[str, Any]:
    summary = report(COMBINE.name)

    def totals(column: str, names: Any) -> dict[str, int]:
        counts = summary.get("counts", [])
        return {name: sum(row["tracks"] for row in counts if row[column] == name) for name in names}

    return freshness() | {
        "tracks": Track.objects.count(),
        "moods": totals("mood", MOODS),
        "bases": totals("mood_source", Track.Basis.values),
        "cells": summary.get("cells", []),
    }
