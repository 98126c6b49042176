"""POST /api/match."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse
from ninja import Router
from ninja.errors import HttpError

from bugarchive.matching import Hints, LogBatch, LogTooLarge
from bugarchive.matching.logs import BatchTooLarge
from bugarchive.web.api.errors import ErrorOut
from bugarchive.web.matching.batches import batch_from_json
from bugarchive.web.matching.schemas import MatchOut
from bugarchive.web.matching.tables import TableOut, batch_out
from bugarchive.web.matching.uploads import MAX_LOOKUPS, body_logs, bounded_body

router = Router(tags=["crashes"])
LOG_AS_BODY = {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}
JSON_AS_BODY = {"required": True, "content": {"application/json": {"schema": {"type": "object"}}}}
REPLIES = {200: MatchOut | TableOut, 400: ErrorOut, 413: ErrorOut}


@router.post("/match", response=REPLIES, by_alias=True, openapi_extra={"requestBody": LOG_AS_BODY})
def match(
    request: HttpRequest,
    response: HttpResponse,
    gcc: str | None = None,
    target: str | None = None,
    tracker: str | None = None,
) -> MatchOut | TableOut:
    """The known bugs for the log in the body, or a table for an archive or a form of several."""
    return _reply(response, lambda: body_logs(request), Hints.given(gcc, target, tracker))


@router.post(
    "/match/read", response=REPLIES, by_alias=True, openapi_extra={"requestBody": JSON_AS_BODY}
)
def match_read(
    request: HttpRequest,
    response: HttpResponse,
    gcc: str | None = None,
    target: str | None = None,
    tracker: str | None = None,
) -> MatchOut | TableOut:
    """The same for logs that `bugarchive match --server` has read where they lie."""
    hints = Hints.given(gcc, target, tracker)
    return _reply(response, lambda: batch_from_json(bounded_body(request)), hints)


def _reply(
    response: HttpResponse, read: Callable[[], LogBatch], hints: Hints
) -> MatchOut | TableOut:
    response["Cache-Control"] = "no-store"
    try:
        return batch_out(read(), hints, most_lookups=MAX_LOOKUPS)
    except (LogTooLarge, BatchTooLarge) as error:
        raise HttpError(413, str(error)) from None
