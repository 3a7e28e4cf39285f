"""Stored files, with the byte ranges that audio players seek by."""

import mimetypes
import re
from collections.abc import Iterator
from pathlib import Path

from django.http import Http404, HttpRequest, HttpResponse, HttpResponseBase, StreamingHttpResponse

from moodcrowd.storage import local_path

BYTE_RANGE = re.compile(r"bytes=(\d{1,18})-(\d{0,18})|bytes=-(\d{1,18})")
CHUNK = 2**16
AUDIO_REPLY = {(200, "audio/*"): bytes, (206, "audio/*"): bytes}


def serve_audio(request: HttpRequest, name: str) -> HttpResponseBase:
    """Send the stored file `name`. The caller has checked who may hear it."""
    if not name:
        raise Http404
    try:
        size = (path := local_path(name)).stat().st_size
    except FileNotFoundError:
        raise Http404 from None
    start, stop = 0, size
    if asked := BYTE_RANGE.fullmatch(request.headers.get("Range", "")):
        first, last, suffix = asked.groups()
        start = max(0, size - int(suffix)) if suffix else int(first)
        stop = min(size, int(last) + 1) if last else size
        if start >= stop:
            return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    kind = mimetypes.guess_type(name)[0] or ""
    response = StreamingHttpResponse(
        read_between(path, start, stop),
        status=206 if asked else 200,
        # Whatever its name, an upload must never run as a page of this site.
        content_type=kind if kind.startswith("audio/") else "application/octet-stream",
        headers={"Accept-Ranges": "bytes", "Content-Length": str(stop - start)},
    )
    if asked:
        response["Content-Range"] = f"bytes {start}-{stop - 1}/{size}"
    return response


def read_between(path: Path, start: int, stop: int) -> Iterator[bytes]:
    with path.open("rb") as file:
        file.seek(start)
        for position in range(start, stop, CHUNK):
            yield file.read(min(CHUNK, stop - position))
