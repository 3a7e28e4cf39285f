import contextlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from mlcore.driving.heart import STRESSED_ABOVE, Pulse, parse_heart_record
from mlcore.errors import InputError


def pulse_of(rates, start=0, pulse=None):
    pulse = pulse or Pulse()
    for second, bpm in enumerate(rates, start):
        pulse = pulse.after(second, bpm)
    return pulse


@pytest.mark.parametrize(
    ("record", "expected"),
    [
        ("10 4B 00 04 00 02", (75, [1000, 500], True)),
        ("01 2C 01", (300, [], True)),
        ("1E 3C FF FF 00 04", (60, [1000], True)),
        ("04 3C", (60, [], False)),
    ],
)
def test_bluetooth_records_are_read_by_their_flags(record, expected):
    assert parse_heart_record(bytes.fromhex(record)) == expected


@pytest.mark.parametrize("record", ["", "00", "01 4B", "10 4B 00"])
def test_a_short_record_is_refused(record):
    with pytest.raises(InputError, match="cut short"):
        parse_heart_record(bytes.fromhex(record))


@given(st.binary(max_size=20))
def test_any_bytes_are_read_or_refused(data):
    with contextlib.suppress(InputError):
        assert parse_heart_record(data).bpm >= 0


def test_arousal_is_against_the_persons_own_baseline():
    assert pulse_of([95] * 600).arousal(600) == pytest.approx(0)
    assert pulse_of([60] * 540 + [80] * 60).arousal(600) > STRESSED_ABOVE
    assert pulse_of([60] * 599 + [120]).arousal(600) < STRESSED_ABOVE


def test_no_arousal_while_warming_up_or_once_readings_stop():
    assert Pulse().arousal(0) is None
    assert pulse_of([70] * 60).arousal(60) is None
    assert pulse_of([70] * 600).arousal(700) is None


def test_the_baseline_survives_a_lost_connection_and_json():
    stored = Pulse(*json.loads(json.dumps(pulse_of([60] * 600))))
    assert pulse_of([80] * 5, start=5000, pulse=stored).arousal(5005) > STRESSED_ABOVE


@pytest.mark.parametrize("reading", [(600, 0), (600, 900), (600, float("nan")), (3, 70)])
def test_impossible_and_late_readings_change_nothing(reading):
    pulse = pulse_of([60] * 600)
    assert pulse.after(*reading) == pulse
