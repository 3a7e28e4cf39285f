"""Driving style from jerk, the rate at which acceleration changes (after Murphey et al. 2009).

The ratio is the root mean square of jerk over that of a normal drive sampled as often: the US
EPA's city schedule (UDDS) at town speeds, and its highway schedule (HWFET) at highway speeds.
"""

import math
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Literal, NamedTuple

Style = Literal["calm", "normal", "aggressive"]

CALM_BELOW, AGGRESSIVE_ABOVE = 0.5, 1.5
WINDOW_SECONDS, FEWEST_SECONDS, STALE_SECONDS = 180, 90, 30
# Closer readings are skipped: between them, whole km/h and GPS noise would pass for jerk.
SHORTEST_STEP, LONGEST_STEP = 3.5, 12.0
TOWN_SPEED, HIGHWAY_SPEED = 14.0, 22.0
# In m/s, and in m/s² held for a whole step. Past these it is likelier the sensor than the driver,
# as when an OBD-II app loses contact and reports 0 or 255 km/h.
TOP_SPEED, TOP_ACCELERATION = 70.0, 4.0
# The schedules' jerk in m/s³, in town and on the highway, by the seconds between readings.
NORMAL_JERK = {
    3: (0.1509, 0.0620),
    4: (0.1288, 0.0512),
    5: (0.1129, 0.0430),
    6: (0.1001, 0.0366),
    7: (0.0894, 0.0318),
    8: (0.0803, 0.0280),
    9: (0.0726, 0.0250),
    10: (0.0659, 0.0225),
    11: (0.0602, 0.0203),
    12: (0.0553, 0.0185),
}


class Speed(NamedTuple):
    """Seconds on any one clock, and metres a second."""

    time: float
    speed: float


class Driving(NamedTuple):
    style: Style
    ratio: float


class Stretch(NamedTuple):
    """From one reading to the next."""

    seconds: float
    acceleration: float

    @classmethod
    def of(cls, first: Speed, second: Speed) -> "Stretch":
        seconds = second.time - first.time
        return cls(seconds, (second.speed - first.speed) / seconds)

    @property
    def is_credible(self) -> bool:
        return self.seconds <= LONGEST_STEP and abs(self.acceleration) <= TOP_ACCELERATION


class Jolt(NamedTuple):
    """The square of jerk summed over some seconds, and what it would be in a normal drive."""

    seconds: float
    actual: float
    normal: float


def jolt_between(early: Stretch, late: Stretch, speed: float) -> Jolt | None:
    if not (early.is_credible and late.is_credible):
        return None
    step = (early.seconds + late.seconds) / 2
    jerk = (late.acceleration - early.acceleration) / step
    return Jolt(step, step * jerk**2, step * normal_jerk(step, speed) ** 2)


def driving_style(readings: Iterable[Speed], now: float) -> Driving | None:
    """The style of the last three minutes, or None where readings are too few or too old."""
    recent = _spaced(reading for reading in readings if 0 <= now - reading[0] <= WINDOW_SECONDS)
    if not recent or now - recent[-1].time > STALE_SECONDS:
        return None
    return style_of_drive(recent)


def style_of_drive(readings: Iterable[Speed]) -> Driving | None:
    """The style of a whole drive. Readings may come in any order, and with gaps."""
    return style_of_jolts(_jolts(_spaced(readings)))


def style_of_jolts(jolts: Iterable[Jolt]) -> Driving | None:
    seconds, actual, normal = map(sum, zip(Jolt(0, 0, 0), *jolts, strict=True))
    if seconds < FEWEST_SECONDS:
        return None
    ratio = math.sqrt(actual / normal)
    if ratio < CALM_BELOW:
        return Driving("calm", ratio)
    return Driving("aggressive" if ratio > AGGRESSIVE_ABOVE else "normal", ratio)


def normal_jerk(step: float, speed: float) -> float:
    below, above = NORMAL_JERK[math.floor(step)], NORMAL_JERK[math.ceil(step)]
    town, highway = (_between(*pair, step % 1) for pair in zip(below, above, strict=True))
    return _between(town, highway, (speed - TOWN_SPEED) / (HIGHWAY_SPEED - TOWN_SPEED))


def _between(first: float, second: float, share: float) -> float:
    return first + (second - first) * min(max(share, 0), 1)


def _spaced(readings: Iterable[Speed]) -> list[Speed]:
    usable = (
        Speed(t, speed) for t, speed in readings if math.isfinite(t) and 0 <= speed <= TOP_SPEED
    )
    kept: list[Speed] = []
    for reading in sorted(usable):
        if not kept or reading.time - kept[-1].time >= SHORTEST_STEP:
            kept.append(reading)
    return kept


def _jolts(readings: list[Speed]) -> Iterator[Jolt]:
    for (before, middle), (_, after) in pairwise(pairwise(readings)):
        early, late = Stretch.of(before, middle), Stretch.of(middle, after)
        if jolt := jolt_between(early, late, middle.speed):
            yield jolt
