"""Driving style as readings come in, for a caller that must not keep them."""

import math
from collections.abc import Sequence
from typing import NamedTuple, Self

from mlcore.driving.style import (
    SHORTEST_STEP,
    STALE_SECONDS,
    TOP_SPEED,
    WINDOW_SECONDS,
    Driving,
    Jolt,
    Speed,
    Stretch,
    jolt_between,
    style_of_jolts,
)


class Motion(NamedTuple):
    """The latest speed, the stretch that led to it, and timed `Jolt`s. It is a JSON list."""

    time: float = 0.0
    speed: float | None = None
    stretch: Sequence[float] = ()
    jolts: Sequence[Sequence[float]] = ()

    def after(self, time: float, speed: float) -> Self:
        """With one more reading. One that is impossible, late or too soon changes nothing."""
        if not math.isfinite(time) or not 0 <= speed <= TOP_SPEED:
            return self
        if self.speed is None:
            return type(self)(time, speed)
        if time - self.time < SHORTEST_STEP:
            return self
        stretch = Stretch.of(Speed(self.time, self.speed), Speed(time, speed))
        jolts = self._recent(time)
        if self.stretch and (jolt := jolt_between(Stretch(*self.stretch), stretch, self.speed)):
            jolts.append((self.time, *jolt))
        return type(self)(time, speed, tuple(stretch), jolts)

    def driving(self, now: float) -> Driving | None:
        """The style of the last three minutes, or None where readings are too few or too old."""
        if abs(now - self.time) > STALE_SECONDS:
            return None
        return style_of_jolts(Jolt(*jolt) for _, *jolt in self._recent(now))

    def _recent(self, now: float) -> list[Sequence[float]]:
        return [jolt for jolt in self.jolts if now - jolt[0] <= WINDOW_SECONDS]
