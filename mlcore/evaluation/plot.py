"""A comparison of models as one SVG picture, for a page or a file."""

from collections.abc import Mapping
from html import escape
from math import ceil, floor
from typing import Any

LEFT, WIDTH, ROW = 240, 420, 22


def accuracy_plot(comparison: Mapping[str, Any]) -> str:
    """A dot for each split, and a bar around each mean. Bars that do not overlap differ by
    Tukey's HSD. It is drawn in the colour of the text around it.
    """
    models, pair = comparison["models"], comparison["pairs"][0]
    reach = (pair["tukey_high"] - pair["difference"]) / 2
    every = [accuracy for model in models for accuracy in model["accuracies"]]
    step = 10 if max(every) - min(every) > 0.3 else 5
    least = max(0, floor((min(every) - reach) * 100 / step) * step - (reach == 0) * step)
    most = min(100, ceil((max(every) + reach) * 100 / step) * step) or step
    bottom = ROW * len(models)

    def x(accuracy: float) -> float:
        return round(
            LEFT + WIDTH * (min(max(100 * accuracy, least), most) - least) / (most - least)
        )

    shapes = [
        f'<path d="M{x(tick / 100)} 0V{bottom}" stroke="currentColor" opacity=".15"/>'
        f'<text x="{x(tick / 100)}" y="{bottom + 16}" text-anchor="middle">{tick}%</text>'
        for tick in range(least, most + 1, step)
    ]
    for row, model in enumerate(models):
        y, mean = ROW * row + ROW // 2, model["accuracy"]
        shapes += [
            f'<text x="{LEFT - 12}" y="{y + 4}" text-anchor="end">{escape(model["model"])}</text>',
            f'<path d="M{x(mean - reach)} {y}H{x(mean + reach)}M{x(mean)} {y - 7}v14" '
            'stroke="currentColor" stroke-width="2"/>',
            *(f'<circle cx="{x(a)}" cy="{y}" r="4" opacity=".2"/>' for a in model["accuracies"]),
        ]
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + WIDTH + 24}" '
        f'height="{bottom + 24}" fill="currentColor" font-family="sans-serif" font-size="13" '
        f'role="img" aria-label="The accuracy of each model on each split">{"".join(shapes)}</svg>'
    )
