"""Arousal: heart rate now, over the person's own baseline.

Heart rate rises with joy, fear and coffee alike. It tells arousal, and nothing of valence.
"""

import math
import struct
from typing import NamedTuple, Self

from mlcore.errors import InputError

RECENT_SECONDS, BASELINE_SECONDS = 15, 1800
WARM_UP_SECONDS, STALE_SECONDS = 120, 30
LOWEST_RATE, HIGHEST_RATE = 30, 230
STRESSED_ABOVE = 0.10

_WIDE_RATE, _TOUCHING, _SENSES_TOUCH, _HAS_ENERGY, _HAS_INTERVALS = (1 << bit for bit in range(5))


class HeartRecord(NamedTuple):
    """`worn` is false where the strap says that it is off the skin: ignore such a record."""

    bpm: int
    rr_ms: list[float]
    worn: bool


def parse_heart_record(data: bytes) -> HeartRecord:
    """Bluetooth's Heart Rate Measurement (characteristic 0x2A37)."""
    flags = data[0] if data else 0
    layout = "<xH" if flags & _WIDE_RATE else "<xB"
    layout += "xx" if flags & _HAS_ENERGY else ""
    try:
        (bpm,) = struct.unpack_from(layout, data)
        rest = data[struct.calcsize(layout) :] if flags & _HAS_INTERVALS else b""
        intervals = [ticks * 1000 / 1024 for (ticks,) in struct.iter_unpack("<H", rest)]
    except struct.error as error:
        raise InputError("The heart-rate record is cut short.") from error
    return HeartRecord(bpm, intervals, bool(flags & _TOUCHING or not flags & _SENSES_TOUCH))


class Pulse(NamedTuple):
    """Two running means of a drive's heart rate. No reading is kept, and it is a JSON list."""

    recent: float = 0.0
    baseline: float = 0.0
    seconds: float = 0.0
    time: float = 0.0

    def after(self, time: float, bpm: float) -> Self:
        """With one more reading. Impossible rates and readings out of order change nothing."""
        late = self.seconds > 0 and time <= self.time
        if late or not math.isfinite(time) or not LOWEST_RATE <= bpm <= HIGHEST_RATE:
            return self
        gap = time - self.time if self.seconds else 1.0
        # Time without readings teaches nothing about the baseline.
        step = gap if gap <= STALE_SECONDS else 1.0
        seconds = self.seconds + step
        return type(self)(
            self.recent + (bpm - self.recent) * min(gap / min(seconds, RECENT_SECONDS), 1),
            self.baseline + (bpm - self.baseline) * step / min(seconds, BASELINE_SECONDS),
            seconds,
            time,
        )

    def arousal(self, now: float) -> float | None:
        """0.1 is a tenth above the baseline. None while warming up, or once readings stop."""
        if self.seconds < WARM_UP_SECONDS or abs(now - self.time) > STALE_SECONDS:
            return None
        return self.recent / self.baseline - 1
