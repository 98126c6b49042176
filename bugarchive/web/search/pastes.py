"""A log that was pasted into the search box, which is matched instead of searched for."""

from copy import copy

from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.urls import reverse

from bugarchive.search.jumps import is_crash_line
from bugarchive.search.query import MAX_LENGTH, MAX_TERMS, QueryError
from bugarchive.web.matching.views import match_page

# Proxies refuse a request line of 8 KB, and some a reply's headers of 4 KB.
LONGEST_ADDRESS = 3500
MAX_PASTE_BYTES = 2 * 1024 * 1024


class PasteTooLarge(QueryError):
    def __init__(self) -> None:
        super().__init__(
            f"The search box takes {MAX_PASTE_BYTES >> 20} MB. Upload more on the match page."
        )


def typed_query(request: HttpRequest) -> str:
    """What the search box sent, in the address or in the body."""
    if request.method != "POST":
        return request.GET.get("q", "").strip()
    if int(request.META.get("CONTENT_LENGTH") or 0) > MAX_PASTE_BYTES:
        raise PasteTooLarge
    return request.POST.get("q", "").replace("\0", "").replace("\r\n", "\n").strip()


def matched(request: HttpRequest, query: str) -> HttpResponse | None:
    """The match page for a query that is a log: by a redirect, if an address can hold it."""
    if not (is_crash_line(query) or _is_too_long_to_search(query)):
        return None
    address = reverse("match", query={"log": query})
    if len(address) <= LONGEST_ADDRESS:
        return HttpResponseRedirect(address)
    asking = copy(request)
    asking.method, asking.GET = "GET", QueryDict(address.partition("?")[2])
    return match_page(asking)


def _is_too_long_to_search(query: str) -> bool:
    return len(query) > MAX_LENGTH or len(query.split()) > 2 * MAX_TERMS
