"""The policy that every response carries, and pages for a user's mistakes."""

from collections.abc import Callable

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render

from bugarchive.archive.queries.lookup import NotFound
from bugarchive.errors import UserError
from bugarchive.search.index import IndexUnavailable

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def status_of(error: UserError) -> int:
    if isinstance(error, IndexUnavailable):
        return 503
    return 404 if isinstance(error, NotFound) else 400


class PageMiddleware:
    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        response: HttpResponse
        # PostgreSQL cannot even be asked about a NUL.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            response = JsonResponse({"error": "the address holds a NUL character"}, status=400)
        else:
            response = self.get_response(request)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Mail arrives all day: browsers may keep a page, but must ask by ETag before reusing it.
        response.setdefault("Cache-Control", "no-cache")
        if request.method == "HEAD" and not response.streaming:
            # gunicorn would drop the body itself, but with a line in the log each time.
            response["Content-Length"] = len(response.content)
            response.content = b""
        return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, UserError):
            return None
        status = status_of(error)
        return render(request, f"{status}.html", {"reason": str(error)}, status=status)
