"""Equal numbers of each mood."""

import random
from collections.abc import Sequence

from mlcore.errors import InputError


def balance(labels: Sequence[str], moods: Sequence[str], *, seed: int = 0) -> list[int]:
    """Positions in `labels`, in order, of a random sample with as many of each mood as the rarest.

    Labels that are not among `moods` are left out.
    """
    positions: dict[str, list[int]] = {mood: [] for mood in moods}
    for position, label in enumerate(labels):
        if label in positions:
            positions[label].append(position)
    if empty := [mood for mood in moods if not positions[mood]]:
        counts = ", ".join(f"{mood} {len(found)}" for mood, found in positions.items())
        raise InputError(
            f"Cannot balance: no track is {' or '.join(empty)} ({counts}). "
            "Add tracks, or include estimated moods."
        )
    size = min(map(len, positions.values()))
    draw = random.Random(seed)
    return sorted(position for found in positions.values() for position in draw.sample(found, size))
