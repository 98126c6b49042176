"""Take logs from a request, in memory alone: Django would spool a large upload to disk."""

import re
from collections.abc import Iterator
from contextlib import suppress
from io import BytesIO
from typing import IO, Any
from urllib.parse import unquote_to_bytes

from django.conf import settings
from django.core.exceptions import TooManyFilesSent
from django.core.files.uploadhandler import MemoryFileUploadHandler
from django.http import HttpRequest, QueryDict

from bugarchive.matching import MAX_LOG_BYTES, LogBatch, LogTooLarge, read_logs
from bugarchive.matching.logs import BatchTooLarge
from bugarchive.sources.unpacking import Member, Unpacker, UnpackError, Unreadable
from bugarchive.web.matching.batches import batch_from_json

MAX_UNPACKED_BYTES = 512 * 1024 * 1024
MAX_FILES: int = settings.DATA_UPLOAD_MAX_NUMBER_FILES
MAX_LOOKUPS = 2000
# Each file of a form has its own headers.
FORM_OVERHEAD = 256 * 1024
MAX_FORM_FIELDS = 100
PIECE_BYTES = 64 * 1024
CUT_ESCAPE = re.compile(rb"%[0-9A-Fa-f]?\Z")
PASTE_NAME = "log"
TOO_MANY_FILES = "there are more than the limit of {:,} files"


class InMemory(MemoryFileUploadHandler):
    """Keeps an upload of any size out of temporary files."""

    def handle_raw_input(self, *args: Any, **kwargs: Any) -> None:
        self.activated = True


def body_logs(request: HttpRequest) -> LogBatch:
    """The body itself, whatever type curl gave it, or the files of a multipart form."""
    if request.content_type == "multipart/form-data":
        return form_logs(request)
    return _read([(PASTE_NAME, BytesIO(bounded_body(request)))])


def bounded_body(request: HttpRequest) -> bytes:
    _refuse_beyond(request, MAX_LOG_BYTES)
    return request.read()


def form_logs(request: HttpRequest) -> LogBatch:
    """The uploaded files, or else the pasted text, or else the logs that the form carries."""
    is_multipart = request.content_type == "multipart/form-data"
    _refuse_beyond(request, MAX_LOG_BYTES + FORM_OVERHEAD if is_multipart else 2 * MAX_LOG_BYTES)
    if request.content_type == "application/x-www-form-urlencoded":
        request.POST = _url_encoded_form(request)  # type: ignore[assignment]
    elif uploads := _uploads(request):
        return _read(uploads)
    pasted = request.POST.get("log", "")
    if not pasted.strip() and (carried := request.POST.get("read")):
        return batch_from_json(carried)
    return pasted_log(pasted)


def _uploads(request: HttpRequest) -> list[tuple[str, IO[bytes]]]:
    request.upload_handlers = [InMemory(request)]
    try:
        return [
            (each.name or PASTE_NAME, each) for _, some in request.FILES.lists() for each in some
        ]
    except TooManyFilesSent:
        raise BatchTooLarge(TOO_MANY_FILES.format(MAX_FILES)) from None


def pasted_log(text: str) -> LogBatch:
    content = text.encode(errors="replace")
    if len(content) > MAX_LOG_BYTES:
        raise LogTooLarge
    return _read([(PASTE_NAME, BytesIO(content))])


def _read(files: list[tuple[str, IO[bytes]]]) -> LogBatch:
    names: dict[str, IO[bytes]] = {}
    for place, (name, file) in enumerate(files, 1):
        # A browser sends no folders, and every package's log may be called build.log.
        names[f"{name} ({place})" if name in names else name] = file
    # Unpacking is a hundred times quicker than reading, so the limits are tried first.
    _refuse_beyond_limits(_members(names))
    return read_logs(_members(names), list(names))


def _members(files: dict[str, IO[bytes]]) -> Iterator[Member | Unreadable]:
    # These also count what is passed over, and each layer: a .tar.gz, and a packed log in it.
    unpacker = Unpacker(max_bytes=2 * MAX_UNPACKED_BYTES, max_members=10 * MAX_FILES)
    for name, file in files.items():
        file.seek(0)
        yield from unpacker.read_stream(file, name)


def _refuse_beyond_limits(members: Iterator[Member | Unreadable]) -> None:
    size = 0
    for count, member in enumerate(members, 1):
        if count > MAX_FILES:
            raise BatchTooLarge(TOO_MANY_FILES.format(MAX_FILES))
        with suppress(UnpackError):  # The reading meets it again, and reports it.
            for chunk in member.chunks() if isinstance(member, Member) else ():
                size += len(chunk)
                if size > MAX_UNPACKED_BYTES:
                    limit = f"{MAX_UNPACKED_BYTES >> 20} MB"
                    raise BatchTooLarge(f"the logs unpack to more than the limit of {limit}")


def _url_encoded_form(request: HttpRequest) -> QueryDict:
    """Piece by piece: Django decodes a value in one go, at 200 bytes of memory for each escape."""
    fields, left = [bytearray()], b""
    while len(fields) <= MAX_FORM_FIELDS and (piece := request.read(PIECE_BYTES)):
        piece = left + piece
        left = cut[0] if (cut := CUT_ESCAPE.search(piece[-2:])) else b""
        whole = piece.removesuffix(left).replace(b"+", b" ")
        first, *others = map(unquote_to_bytes, whole.split(b"&"))
        fields[-1] += first
        fields += map(bytearray, others)
    fields[-1] += left
    form = QueryDict(mutable=True)
    for field in fields[:MAX_FORM_FIELDS]:
        if (equals := field.find(b"=", 0, 100)) > 0:
            name = field[:equals].decode(errors="replace")
            del field[: equals + 1]  # In place, since a slice would be a copy of the log.
            form[name] = field.decode(errors="replace")
    return form


def _refuse_beyond(request: HttpRequest, limit: int) -> None:
    length = request.META.get("CONTENT_LENGTH") or ""
    if length.isdecimal() and len(length) < 20 and int(length) > limit:
        raise LogTooLarge
