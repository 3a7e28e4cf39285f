"""A comparison of models as one SVG picture, for a page or a file."""

from collections.abc import Mapping
from html import escape
from math import ceil, floor
from typing import Any

ROW = 36


def accuracy_plot(comparison: Mapping[str, Any]) -> str:
    """A dot for each split, and a bar around each mean. Bars that do not overlap differ by
    Tukey's HSD. It takes the width and the text colour of what is around it.
    """
    models, pair = comparison["models"], comparison["pairs"][0]
    reach = (pair["tukey_high"] - pair["difference"]) / 2
    every = [accuracy for model in models for accuracy in model["accuracies"]]
    step = 10 if max(every) - min(every) > 0.3 else 5
    least = max(0, floor((min(every) - reach) * 100 / step) * step - (reach == 0) * step)
    most = min(100, ceil((max(every) + reach) * 100 / step) * step) or step
    bottom = ROW * len(models)

    def x(accuracy: float) -> str:
        return f"{6 + 88 * (min(max(100 * accuracy, least), most) - least) / (most - least):.1f}%"

    def line(start: float, end: float, top: int, foot: int, opacity: float = 1) -> str:
        ends = f'x1="{x(start)}" x2="{x(end)}" y1="{top}" y2="{foot}"'
        return f'<line {ends} stroke="currentColor" stroke-width="2" opacity="{opacity}"/>'

    shapes = [
        line(tick / 100, tick / 100, 0, bottom, 0.08)
        + f'<text x="{x(tick / 100)}" y="{bottom + 16}" text-anchor="middle">{tick}%</text>'
        for tick in range(least, most + 1, step)
    ]
    for row, model in enumerate(models):
        y, mean = ROW * row + 26, model["accuracy"]
        side = ("start", "middle", "end", "end")[int(3 * (100 * mean - least) / (most - least))]
        name = escape(model["model"])
        shapes += [
            f'<text x="{x(mean)}" y="{y - 10}" text-anchor="{side}">{name}</text>',
            line(mean - reach, mean + reach, y, y) + line(mean, mean, y - 6, y + 6),
            *(f'<circle cx="{x(a)}" cy="{y}" r="4" opacity=".2"/>' for a in model["accuracies"]),
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="100%" height="{bottom + 24}" '
        'fill="currentColor" font-family="sans-serif" font-size="12" role="img" '
        f'aria-label="The accuracy of each model on each split">{"".join(shapes)}</svg>'
    )
