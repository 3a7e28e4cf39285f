"""Files that stream out."""

from collections.abc import Iterable

from django.http import Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from mlcore.writers import WRITERS, ColumnTypes, Rows

TABLE_REPLY = {(200, "application/octet-stream"): bytes}


def download(filename: str, content_type: str, chunks: Iterable[bytes]) -> StreamingHttpResponse:
    headers = {"Content-Disposition": content_disposition_header(True, filename) or ""}
    return StreamingHttpResponse(chunks, content_type=content_type, headers=headers)


def table_download(
    name: str, extension: str, columns: ColumnTypes, rows: Rows
) -> StreamingHttpResponse:
    if extension not in WRITERS.names:
        raise Http404
    writer = WRITERS[extension]
    return download(f"{name}.{extension}", writer.content_type, writer.write(columns, rows))
