"""The key that is equal for two spellings of one song, and differs for two songs.

A wrong merge mixes two songs' tags and answers for good, while a missed one only leaves a
duplicate. So there is no fuzzy matching, and live takes, remixes and numbered parts stay apart.
"""

import html
import unicodedata

import regex

# Elsewhere a mark makes another letter: が is not か, and й is not и.
_ACCENT = regex.compile(r"(?<=[\p{Latin}\p{Greek}е]\p{M}*)\p{M}")
_SPELLED_OUT = str.maketrans(
    {"ø": "o", "æ": "ae", "œ": "oe", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "ı": "i", "♯": "#"}
    | dict.fromkeys("'’‘`´ʼ™®©\ufe0f", "")
    | dict.fromkeys("–—‐", "-")
)
_ENTITY = regex.compile(r"&#?\w+;")

# "Feat" and "ft" are also a deed, a length and a fort: Little Feat, 50 Ft Queenie, to Ft. Worth.
_NUMBER = r"(?:\d+|two|three|four|five|six|seven|eight|nine|ten|twenty|fifty|hundred|thousand)"
_CREDIT = (
    r"featuring\s|feat\.|(?<!\b(?:a|the|no|little)\s)feat\s(?!of\b|and\b|&)"
    rf"|(?<!(?:^(?:the\s)?{_NUMBER}|\b(?:in|to|of|from))\s)ft[.\s]"
    r"(?!\s*(?:under|tall|high|deep|long|wide|away|from|of)\b)"
)
_GUEST = regex.compile(
    r"(?<=\S\s*)[(\[]\s*(?:feat|ft|featuring|duet with)\b[^)\]]*[)\]]?"
    rf"|(?<=\S\s+|\w,)(?:{_CREDIT})\s*[^\s()\[\]].*?(?=[()\[\]]|\s-\s|$)"
)
_EDITION = (
    r"(?:(?:\d{4}|digital(?:ly)?|re-?master(?:ed)?|explicit|album|lp|single|version)[\s-]*)*"
    r"(?:re-?master(?:ed)?|explicit|(?:album|lp|single) version|bonus track)"
    r"(?:[\s-]*(?:\d{4}|version))*"
)
_REISSUE = regex.compile(rf"(?<=\S\s*)(?:[(\[]{_EDITION}[)\]]|\s-\s{_EDITION}\s*$)")
_ARTICLE = regex.compile(r"^the\s+(?=\S)|(?<=\S),\s*the$")
_NUMERALS = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x"]
_PART = regex.compile(rf"\b(?:pt|part)(?:\W*(\d+)|\W+({'|'.join(_NUMERALS)}))\b")
_RESPELLINGS = [
    (regex.compile(pattern), replacement)
    for pattern, replacement in [
        (r"\band\b|&|(?<=\w\s*)\+(?=\s*\w)", " n "),  # Guns N' Roses, R&B
        (r"(?<=[aeiouy][a-z]*in)g\b", ""),  # Lovin' is Loving, but Sin is not Sing
        (r"\$(?=[a-z])|(?<=[a-z])\$", "s"),  # Ke$ha
        (r"(?<=\b[a-z])!(?=[a-z])", "i"),  # P!nk
        (r"(?<=\d),(?=\d{3}\b)", ""),  # 10,000
        (r"(?<=\b[a-g])#(?!\d)", "sharp"),
        (r"♭", "flat"),
    ]
]
_KEPT = regex.compile(r"[\p{L}\p{N}\p{M}\p{So}]+")


def song_key(artist: str, title: str) -> str:
    """`artist|title`, without case, accents, punctuation, guests and reissue notes."""
    return f"{artist_key(artist)}|{title_key(title)}"


def artist_key(artist: str) -> str:
    return _letters(_ARTICLE.sub("", _GUEST.sub("", folded(artist)).strip()))


def title_key(title: str) -> str:
    title = _REISSUE.sub("", _GUEST.sub("", folded(title)))
    return _letters(
        _PART.sub(lambda part: f"part {part[1] or _NUMERALS.index(part[2]) + 1}", title)
    )


def folded(name: str) -> str:
    name = _ENTITY.sub(lambda entity: html.unescape(entity[0]), name)
    name = unicodedata.normalize("NFKD", name.translate(_SPELLED_OUT)).casefold()
    name = _ACCENT.sub("", name).translate(_SPELLED_OUT).replace("_", " ")
    return " ".join(name.split())


def _letters(name: str) -> str:
    for pattern, replacement in _RESPELLINGS:
        name = pattern.sub(replacement, name)
    key = ""
    for run in _KEPT.findall(name):
        # AC/DC is ACDC, but 1.5 is not 15.
        key += f".{run}" if key[-1:].isdigit() and run[0].isdigit() else run
    # Some names are all punctuation, such as the band !!!.
    return unicodedata.normalize("NFC", key) or name.replace(" ", "").replace("|", "¦")
