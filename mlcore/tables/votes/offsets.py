"""Browsers count UTF-16 units, in which an emoji is two. We count code points."""


def from_utf16(text: str, start: int, end: int) -> tuple[int, int]:
    units = text.encode("utf-16-le")
    if len(units) == 2 * len(text) or not 0 <= 2 * start <= 2 * end <= len(units):
        return start, end
    before, through = (units[: 2 * offset].decode("utf-16-le", "ignore") for offset in (start, end))
    return len(before), len(through)


def matching(text: str, start: int, end: int, quoted: str | None) -> tuple[int, int]:
    """The offsets as code points, unless only as UTF-16 units do they mark the `quoted` words."""
    if not isinstance(quoted, str) or text[start:end] == quoted:
        return start, end
    first, last = from_utf16(text, start, end)
    return (first, last) if text[first:last].split() == quoted.split() else (start, end)
