"""Between a search and its address."""

from collections.abc import Callable
from functools import wraps
from urllib.parse import urlencode

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.views.decorators.http import require_safe

from bugarchive.errors import UserError
from bugarchive.links import route_path
from bugarchive.search.finding import DEFAULT_LIMIT, MAX_OFFSET, Search, read_sort
from bugarchive.search.index import IndexUnavailable
from bugarchive.search.query import QueryError

LAST_PAGE = MAX_OFFSET // DEFAULT_LIMIT + 1
SECONDS_TO_RETRY = "5"
_PLAIN_TEXT = "text/plain; charset=utf-8"

View = Callable[[HttpRequest], HttpResponseBase]


def page_number(request: HttpRequest) -> int:
    page = request.GET.get("page") or "1"
    if not (page.isdecimal() and len(page) < 10 and 1 <= int(page) <= LAST_PAGE):
        raise QueryError(
            f"The page must be from 1 to {LAST_PAGE:,}. To get further, narrow the query."
        )
    return int(page)


def read_search(request: HttpRequest) -> Search:
    """The search that a request's address asks for."""
    offset = (page_number(request) - 1) * DEFAULT_LIMIT
    return Search(
        query=request.GET.get("q", "").strip(),
        tracker=request.GET.get("tracker") or None,
        sort=read_sort(request.GET.get("sort")),
        offset=offset,
    )


def address_of(search: Search, route: str = "search") -> str:
    """The address of a search's first page. The query comes last, so that a term can be added."""
    options = {"tracker": search.tracker, "sort": search.sort}
    given = {name: value for name, value in options.items() if value}
    return f"{route_path(route)}?{urlencode({**given, 'q': search.query}, safe=':')}"


def site_url(request: HttpRequest) -> str:
    """The site's own address, for links that leave it in a feed or a file."""
    return str(settings.PUBLIC_URL or request.build_absolute_uri("/").rstrip("/"))


def refusing_in_plain_text(view: View) -> View:
    """Make a view answer a user's mistake in plain text: a program cannot read an error page."""

    @require_safe
    @wraps(view)
    def guarded(request: HttpRequest) -> HttpResponseBase:
        try:
            return view(request)
        except IndexUnavailable as error:
            headers = {"Retry-After": SECONDS_TO_RETRY}
            return HttpResponse(f"{error}\n", _PLAIN_TEXT, 503, headers=headers)
        except UserError as error:
            return HttpResponse(f"{error}\n", _PLAIN_TEXT, 400)

    return guarded
