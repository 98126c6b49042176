"""GET /api/search and /api/completions."""

from django.http import HttpRequest, HttpResponse
from ninja import Router, Status

from bugarchive.search.completion import Suggestion, complete
from bugarchive.search.finding import DEFAULT_LIMIT, Search, Sort, find
from bugarchive.search.index import IndexUnavailable
from bugarchive.web.api.errors import ErrorOut
from bugarchive.web.search.addresses import SECONDS_TO_RETRY
from bugarchive.web.search.schemas import SearchOut, SuggestionOut, search_out

router = Router(tags=["search"])


@router.get("/search", response={200: SearchOut, 400: ErrorOut, 503: ErrorOut})
def search(
    request: HttpRequest,
    response: HttpResponse,
    q: str = "",
    tracker: str | None = None,
    sort: Sort | None = None,
    limit: int = DEFAULT_LIMIT,
    offset: int = 0,
) -> SearchOut | Status[ErrorOut]:
    """Bugs that match a query, open and closed. An empty query finds every bug."""
    try:
        return search_out(find(Search(q.strip(), tracker, sort, offset, limit)))
    except IndexUnavailable as error:
        response["Retry-After"] = SECONDS_TO_RETRY
        return Status(503, ErrorOut(error=str(error)))


@router.get("/completions", response=list[SuggestionOut])
def completions(request: HttpRequest, word: str = "") -> list[Suggestion]:
    """Ways to finish the word being typed in a query: field names, or a field's values."""
    try:
        return complete(word)
    except IndexUnavailable:
        return []
