import io

import numpy as np
import pytest
import soundfile

from mlcore.audio.features import audio_features, signal_features
from mlcore.audio.instruments import RATE
from mlcore.audio.synthesiser import clip, synthesise
from mlcore.errors import InputError
from mlcore.moods.folksonomy import MOODS


def tones(hertz, rate=16_000, seconds=3):
    time = np.arange(seconds * rate) / rate
    return sum(0.2 * np.sin(2 * np.pi * one * time) for one in hertz)


def saved(samples, rate):
    file = io.BytesIO()
    soundfile.write(file, samples, rate, format="WAV", subtype="FLOAT")
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize("rate", [16_000, 44_100])
def test_a_tone_has_its_own_pitch_and_loudness_at_any_sample_rate(rate):
    features = audio_features(saved(np.column_stack([tones([1000], rate)] * 2), rate))
    assert features["centroid"] == pytest.approx(1000, rel=0.01)
    assert features["loudness"] == pytest.approx(20 * np.log10(0.2 / 2**0.5), abs=0.01)
    assert features["onset_rate"] == 0


def test_noise_is_flat_and_a_tone_is_not():
    noise = np.random.default_rng(0).normal(0, 0.1, 48_000)
    assert signal_features(noise, 16_000)["flatness"] > 0.8
    assert signal_features(tones([440]), 16_000)["flatness"] < 0.01


@pytest.mark.parametrize("tempo", [70, 96, 120, 150])
def test_clicks_give_their_tempo(tempo):
    samples = np.zeros(160_000)
    samples[4000 :: 16_000 * 60 // tempo] = 1
    features = signal_features(samples, 16_000)
    assert features["tempo"] == pytest.approx(tempo, rel=0.03)
    assert features["onset_rate"] == pytest.approx(tempo / 60, rel=0.1)


def test_major_and_minor_chords_differ_in_sign():
    major, minor = (tones([440, third, 659.3]) for third in (554.4, 523.3))
    assert signal_features(major, 16_000)["majorness"] > 0
    assert signal_features(minor, 16_000)["majorness"] < 0


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (io.BytesIO(b"not audio"), "cannot be read"),
        (saved(np.zeros(48_000), 16_000), "silent"),
        (saved(np.full(48_000, np.nan), 16_000), "damaged"),
        (saved(tones([440], seconds=1), 16_000), "shorter than 2 seconds"),
        (saved(tones([440]), 100), "100 Hz"),
    ],
)
def test_unusable_audio_is_refused_with_its_cause(file, cause):
    with pytest.raises(InputError, match=cause):
        audio_features(file)


def test_a_real_trumpet_is_brighter_than_a_real_bass_line(public_data):
    folder = public_data / "music/audio_clips"
    trumpet, jazz = (
        audio_features(folder / f"{name}.ogg") for name in ("solo_trumpet", "vibe_ace")
    )
    assert trumpet["centroid"] > jazz["centroid"]
    assert trumpet["bass"] < 0.1 < jazz["bass"]


def test_a_clip_is_an_mp3_that_its_seed_decides():
    first = clip("sad", seed=1, seconds=2)
    assert first == clip("sad", seed=1, seconds=2) != clip("sad", seed=2, seconds=2)
    info = soundfile.info(io.BytesIO(first))
    assert (info.format, info.duration) == ("MP3", pytest.approx(2, abs=0.1))


def test_clips_carry_their_moods_and_never_clip_or_click():
    clips = {mood: synthesise(mood, seconds=8) for mood in MOODS}
    for samples in clips.values():
        assert np.abs(samples).max() < 0.9
        assert np.abs(samples[[0, -1]]).max() < 0.001
    happy, angry, sad, relaxed = (signal_features(clips[mood], RATE) for mood in MOODS)
    for cue in ("loudness", "centroid", "onset_strength"):
        assert min(happy[cue], angry[cue]) > max(sad[cue], relaxed[cue])
    assert min(happy["majorness"], relaxed["majorness"]) > max(sad["majorness"], angry["majorness"])
