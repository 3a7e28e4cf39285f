"""Keeping text from running as a formula when a spreadsheet opens our CSV.

A text that already starts with quotes before such a sign gets one more, so that taking one away
always gives back the original.
"""

import re
from collections.abc import Sequence

GUARDED = r"'*(?:[\t\r]|[ \n]*[=+\-@])"
# Numbers and a lone sign are no formulas.
NEVER_GUARDED = r"'*[+-](?:(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)?"
_needs_guard = re.compile(rf"(?!{NEVER_GUARDED}\Z){GUARDED}").match


def guard(text: str) -> str:
    return f"'{text}" if _needs_guard(text) else text


def is_our_header(names: Sequence[str]) -> bool:
    """Whether we wrote this table. In anyone else's, a leading quote is part of the text."""
    if list(names[:2]) in (["item", "annotator"], ["term", "label"], ["label", "confidence"]):
        return True
    return names[0] == "item" and "confidence" in names
