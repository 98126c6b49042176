"""Take a log from a request, in memory alone: Django would spool a large upload to disk."""

import re
from typing import Any
from urllib.parse import unquote_to_bytes

from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest, QueryDict

from bugarchive.matching import MAX_LOG_BYTES, LogTooLarge, log_text

FORM_OVERHEAD = 64 * 1024
MAX_FORM_FIELDS = 100
# Up to 64 KB of a form's value, and the rest of an escape that this would cut.
ESCAPED_PIECE = re.compile(rb".{1,65536}(?:(?<=%)[^%]{0,2}|(?<=%[^%])[^%])?", re.DOTALL)


class InMemory(MemoryFileUploadHandler):
    def handle_raw_input(self, *args: Any, **kwargs: Any) -> None:
        self.activated = True


def body_log(request: HttpRequest) -> str:
    """The body itself, whatever type curl gave it, or the `log` of a multipart form."""
    if request.content_type == "multipart/form-data":
        return form_log(request)
    _refuse_beyond(request, MAX_LOG_BYTES)
    return log_text(request.read())


def form_log(request: HttpRequest) -> str:
    """An uploaded file, or else the pasted text."""
    is_multipart = request.content_type == "multipart/form-data"
    _refuse_beyond(request, MAX_LOG_BYTES + FORM_OVERHEAD if is_multipart else 2 * MAX_LOG_BYTES)
    if request.content_type == "application/x-www-form-urlencoded":
        request.POST = _url_encoded_form(request.read())  # type: ignore[assignment]
        return log_text(request.POST.get("log", "").encode())
    request.upload_handlers = [InMemory(request)]
    if upload := request.FILES.get("file") or request.FILES.get("log"):
        return log_text(upload.read())
    return log_text(request.POST.get("log", "").encode(errors="replace"))


def _url_encoded_form(body: bytes) -> QueryDict:
    """Django decodes a value in one go, which takes 200 bytes of memory for each escape."""
    form = QueryDict(mutable=True)
    for field in body.split(b"&", MAX_FORM_FIELDS)[:MAX_FORM_FIELDS]:
        name, _, value = field.partition(b"=")
        form[_unescaped(name)] = _unescaped(value)
    return form


def _unescaped(value: bytes) -> str:
    pieces = (piece[0].replace(b"+", b" ") for piece in ESCAPED_PIECE.finditer(value))
    return b"".join(map(unquote_to_bytes, pieces)).decode(errors="replace")


def _refuse_beyond(request: HttpRequest, limit: int) -> None:
    length = request.META.get("CONTENT_LENGTH") or ""
    if length.isdecimal() and len(length) < 20 and int(length) > limit:
        raise LogTooLarge
