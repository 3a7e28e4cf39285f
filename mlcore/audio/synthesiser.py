"""Short, original clips in the four moods, for examples, games and tests.

Mode carries valence. Tempo, attack, brightness and drums carry arousal. The seed picks the key,
the tempo, the chords and the tune.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache

import numpy as np
import soundfile

from mlcore.audio import instruments as sounds
from mlcore.audio.instruments import RATE, Instrument, Samples
from mlcore.errors import InputError

SUFFIX, MEDIA_TYPE = ".mp3", "audio/mpeg"
MAJOR, MINOR, PHRYGIAN = (0, 2, 4, 5, 7, 9, 11), (0, 2, 3, 5, 7, 8, 10), (0, 1, 3, 5, 7, 8, 10)


@dataclass(frozen=True)
class Part:
    """A pattern is a bar of eighth notes: `x` strikes, `-` holds and `.` rests."""

    instrument: Instrument
    patterns: tuple[str, ...]
    octave: int
    level: float
    chord: tuple[int, ...] = ()  # Scale steps above the bar's root. With none, it plays the tune.


@dataclass(frozen=True)
class Style:
    tempo: tuple[int, int]
    scale: tuple[int, ...]
    progressions: tuple[tuple[int, ...], ...]  # The scale step of each bar's root.
    parts: tuple[Part, ...]
    level: float
    echo: float
    drums: dict[str, str] = field(default_factory=dict)


STYLES = {
    "happy": Style(
        tempo=(120, 138),
        scale=MAJOR,
        progressions=((0, 3, 4, 0), (0, 4, 3, 0), (0, 3, 0, 4)),
        parts=(
            Part(sounds.MALLET, ("x.xxx.x.", "xxx.xxx.", "x.x.xxx-", "xx.xx.x."), 1, 1.0),
            Part(sounds.PLUCK, (".x.x.x.x", "..x..xx."), 0, 0.3, (0, 2, 4)),
            Part(sounds.BASS, ("x..xx...", "x.x.x.x."), -1, 0.6, (0,)),
        ),
        level=0.14,
        echo=0.15,
        drums={"kick": "x...x...", "snare": "..x...x.", "hat": ".x.x.x.x"},
    ),
    "angry": Style(
        tempo=(150, 172),
        scale=PHRYGIAN,
        progressions=((0, 0, 1, 0), (0, 1, 0, 6), (0, 0, 3, 1)),
        parts=(
            Part(sounds.FUZZ, ("x--x--x-", "xx.xx.x-", "x-xxx-x-"), 0, 0.4),
            Part(sounds.FUZZ, ("xxxxxxxx", "xx.xxx.x"), -1, 0.4, (0, 4)),
            Part(sounds.BASS, ("xxxxxxxx",), -2, 0.5, (0,)),
        ),
        level=0.17,
        echo=0.08,
        drums={"kick": "xx.xxx.x", "snare": "..x...x.", "hat": "xxxxxxxx"},
    ),
    "sad": Style(
        tempo=(56, 66),
        scale=MINOR,
        progressions=((0, 3, 0, 4), (0, 3, 4, 0), (0, 4, 3, 0)),
        parts=(
            Part(sounds.STRINGS, ("x---x-x-", "x--xx---", "x-x-x---"), 0, 0.8),
            Part(sounds.PIANO, ("x---x---",), -1, 0.45, (0, 2, 4)),
            Part(sounds.STRINGS, ("x-------",), -2, 0.35, (0,)),
        ),
        level=0.09,
        echo=0.4,
    ),
    "relaxed": Style(
        tempo=(72, 86),
        scale=MAJOR,
        progressions=((0, 3, 0, 3), (0, 3, 4, 0), (0, 0, 3, 0)),
        parts=(
            Part(sounds.CHIME, ("x-x-xx--", "x--xx-x-", "x-xxx---"), 1, 0.7),
            Part(sounds.PAD, ("x-------",), 0, 0.2, (0, 2, 4)),
            Part(sounds.BASS, ("x-----x-",), -1, 0.45, (0,)),
        ),
        level=0.08,
        echo=0.45,
    ),
}


def clip(mood: str, *, seed: int = 0, seconds: float = 12) -> bytes:
    """An MP3 file. Its bit rate is constant, so that browsers seek to the right moment."""
    samples, file = synthesise(mood, seed=seed, seconds=seconds), io.BytesIO()
    soundfile.write(
        file, samples, RATE, format="MP3", bitrate_mode="CONSTANT", compression_level=0.6
    )
    return file.getvalue()


def synthesise(mood: str, *, seed: int = 0, seconds: float = 12) -> Samples:
    """Mono samples at `RATE`, between -1 and 1."""
    if mood not in STYLES:
        raise InputError(f"Unknown mood {mood!r}: choose from {', '.join(STYLES)}.")
    if not 2 <= seconds <= 120:
        raise InputError(f"A clip lasts from 2 to 120 seconds, not {seconds:g}.")
    style = STYLES[mood]
    random = np.random.default_rng([seed, list(STYLES).index(mood)])
    mix = np.zeros(round(seconds * RATE))
    for start, sound in _performance(style, seconds, random):
        span = mix[round(start * RATE) :][: len(sound)]
        span += sound[: len(span)]
    mix = sounds.in_room(mix, style.echo, random)
    fade = np.interp(np.arange(len(mix)) / RATE, [0, 0.01, seconds - 1, seconds], [0, 1, 1, 0])
    return np.asarray(0.9 * np.tanh(mix * style.level / mix.std() / 0.9) * fade)


def _performance(
    style: Style, seconds: float, random: np.random.Generator
) -> Iterator[tuple[float, Samples]]:
    """Every note and drum stroke, with the second at which it starts."""
    eighth = 30 / random.integers(*style.tempo)
    tonic = int(random.integers(57, 65))
    progression = style.progressions[random.integers(len(style.progressions))]
    roots = [progression[bar % len(progression)] for bar in range(int(seconds / eighth / 8) + 1)]
    play = cache(Instrument.play)
    for part in style.parts:
        for start, length, step in _score(part, roots, random):
            pitch = tonic + 12 * (part.octave + step // 7) + style.scale[step % 7]
            touch = part.level * random.uniform(0.85, 1)
            yield start * eighth, touch * play(part.instrument, pitch, 0.92 * length * eighth)
    for name, pattern in style.drums.items():
        stroke = sounds.drum(name, random)
        yield from ((start * eighth, stroke) for start, _ in _strikes(pattern * len(roots)))


def _score(
    part: Part, roots: list[int], random: np.random.Generator
) -> Iterator[tuple[int, int, int]]:
    """The start and length in eighths, and the scale step, of each of a part's notes."""
    # Two rhythms and two shapes return on each new chord, which is what makes it a tune.
    rhythms = random.choice(part.patterns, 2)
    shapes = random.choice([-2, -1, 1, 2], (2, 8)).cumsum(axis=1)
    for bar, root in enumerate(roots):
        if root > 4:
            root -= 7
        for start, length in _strikes(rhythms[bar % 2]):
            step = int(np.clip(2 + shapes[bar % 2, start], -1, 7))
            if start % 2 == 0:  # Notes on the beat belong to the chord.
                step = min((0, 2, 4, 7), key=lambda tone: abs(tone - step))
            yield from ((8 * bar + start, length, root + tone) for tone in part.chord or [step])


def _strikes(pattern: str) -> Iterator[tuple[int, int]]:
    for start, mark in enumerate(pattern):
        if mark == "x":
            yield start, len(pattern) - start - len(pattern[start + 1 :].lstrip("-"))
