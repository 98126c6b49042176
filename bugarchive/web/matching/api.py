"""POST /api/match."""

from django.http import HttpRequest, HttpResponse
from ninja import Router
from ninja.errors import HttpError

from bugarchive.matching import LogTooLarge, match_log
from bugarchive.web.api.errors import ErrorOut
from bugarchive.web.matching.schemas import MatchOut, match_out
from bugarchive.web.matching.uploads import body_log

router = Router(tags=["crashes"])
LOG_AS_BODY = {"required": True, "content": {"text/plain": {"schema": {"type": "string"}}}}


@router.post(
    "/match",
    response={200: MatchOut, 400: ErrorOut, 413: ErrorOut},
    by_alias=True,
    openapi_extra={"requestBody": LOG_AS_BODY},
)
def match(
    request: HttpRequest,
    response: HttpResponse,
    gcc: str | None = None,
    target: str | None = None,
    tracker: str | None = None,
) -> MatchOut:
    """The known bugs for each compiler crash in a log. The body is the log, and is not kept."""
    response["Cache-Control"] = "no-store"
    try:
        return match_out(match_log(body_log(request), gcc=gcc, target=target, tracker=tracker))
    except LogTooLarge as error:
        raise HttpError(413, str(error)) from None
