"""Take a log from a request, in memory alone: Django would spool a large upload to disk."""

from contextlib import suppress
from typing import Any

from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest

from bugarchive.matching import MAX_LOG_BYTES, LogTooLarge, log_text

FORM_OVERHEAD = 64 * 1024
CHUNK = 1024 * 1024
# A client sends its whole body before it reads the reply, and sees only a broken connection if
# the server stops listening. Beyond this much, that is what it gets.
MOST_DISCARDED = 8 * MAX_LOG_BYTES


class InMemory(MemoryFileUploadHandler):
    def handle_raw_input(self, *args: Any, **kwargs: Any) -> None:
        self.activated = True


def body_log(request: HttpRequest) -> str:
    """The body itself, whatever type curl gave it, or the `log` of a multipart form."""
    if request.content_type == "multipart/form-data":
        return form_log(request)
    _refuse_beyond(request, MAX_LOG_BYTES)
    # Django reads nothing of a body that is sent in chunks, as `curl -T -` sends it.
    is_chunked = not request.META.get("CONTENT_LENGTH") and "wsgi.input_terminated" in request.META
    stream = request.META["wsgi.input"] if is_chunked else request
    return log_text(stream.read(MAX_LOG_BYTES + 1))


def form_log(request: HttpRequest) -> str:
    """An uploaded file, or else the pasted text."""
    is_multipart = request.content_type == "multipart/form-data"
    _refuse_beyond(request, MAX_LOG_BYTES + FORM_OVERHEAD if is_multipart else 2 * MAX_LOG_BYTES)
    request.upload_handlers = [InMemory(request)]
    if upload := request.FILES.get("file") or request.FILES.get("log"):
        return log_text(upload.read())
    return log_text(request.POST.get("log", "").encode(errors="replace"))


def _refuse_beyond(request: HttpRequest, limit: int) -> None:
    length = request.META.get("CONTENT_LENGTH") or ""
    size = int(length) if length.isdecimal() and len(length) < 20 else 0
    if size <= limit:
        return
    with suppress(OSError):
        while size <= MOST_DISCARDED and request.read(CHUNK):
            pass
    raise LogTooLarge
