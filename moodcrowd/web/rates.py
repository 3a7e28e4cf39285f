"""Limits on how often a stranger may try something."""

import hashlib
import time
from typing import Any

from django.http import HttpRequest
from rest_framework.exceptions import Throttled
from rest_framework.throttling import BaseThrottle

from moodcrowd.database import fetch_one
from moodcrowd.web.models import RateWindow


def limit_rate(request: HttpRequest, action: str, *, per_minute: int) -> None:
    """Raise a 429 once this address has tried `action` too often in the current minute."""
    caller: Any = request
    key = hashlib.sha256(f"{action} {BaseThrottle().get_ident(caller)}".encode()).hexdigest()
    minute, second = divmod(int(time.time()), 60)
    (count,) = fetch_one(
        "INSERT INTO moodcrowd_ratewindow (key, minute, count) VALUES (%s, %s, 1) "
        "ON CONFLICT (minute, key) DO UPDATE SET count = moodcrowd_ratewindow.count + 1 "
        "RETURNING count",
        [key, minute],
    )
    if count > per_minute:
        raise Throttled(wait=60 - second, detail="Too many tries from your network.")


def forget_past_minutes() -> None:
    RateWindow.objects.filter(minute__lt=time.time() // 60 - 1).delete()
