"""The grid on which the map counts tracks. Points have two decimals, and cell 0 starts at 0."""

import math
from typing import Any

CELLS = 10  # From the middle of the plane to its edge.
EDGE = 100  # In the drawing's units.


def cell_of(value: float) -> int:
    return min(round(value * 100) * CELLS // 100, CELLS - 1)


def bounds_of(cell: int) -> tuple[float, float]:
    """The lowest and highest value in a cell, with room for a float's error."""
    return cell / CELLS - 0.005, (cell + 1) / CELLS + (0.005 if cell == CELLS - 1 else -0.005)


def middle_of(cell: int) -> float:
    return (cell + 0.5) / CELLS


def dots(cells: list[list[int]]) -> list[dict[str, Any]]:
    """A dot a cell, whose area grows with its tracks."""
    most = max((tracks for *_, tracks in cells), default=1)
    return [
        {
            "cell": f"{across},{up}",
            "tracks": tracks,
            "x": round(EDGE * middle_of(across)),
            "y": -round(EDGE * middle_of(up)),
            "radius": f"{1 + 3.9 * math.sqrt(tracks / most):.1f}",
        }
        for across, up, tracks in cells
    ]
