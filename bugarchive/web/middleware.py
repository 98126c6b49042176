"""What holds for every request: one state of the archive, our headers, and pages for errors."""

import logging
from collections.abc import Callable
from typing import TypeVar

from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse, StreamingHttpResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.storage.isolation import consistent_reads
from bugarchive.errors import UserError
from bugarchive.search.index import IndexUnavailable
from bugarchive.web.search.addresses import SECONDS_TO_RETRY

View = TypeVar("View", bound=Callable[..., HttpResponse])

CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
DATABASE_AWAY = (OperationalError, InterfaceError)
NO_DATABASE = "the database does not answer"
RETRY_SECONDS = 10

log = logging.getLogger(__name__)


def status_of(error: UserError) -> int:
    if isinstance(error, IndexUnavailable):
        return 503
    return 404 if isinstance(error, NotFound) else 400


def without_snapshot(view: View) -> View:
    """Marks a view that writes, or that must answer while the database is away."""
    view.is_without_snapshot = True  # type: ignore[attr-defined]
    return view


class PageMiddleware:
    """Answers a request from one state of the archive, whatever an ingest commits meanwhile."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        try:
            response = self._answer(request)
        except DATABASE_AWAY as error:
            response = _unavailable(request, error)
        response.setdefault("Content-Security-Policy", CONTENT_SECURITY_POLICY)
        # Mail arrives all day: browsers may keep a page, but must ask by ETag before reusing it.
        response.setdefault("Cache-Control", "no-cache")
        return response

    def _answer(self, request: HttpRequest) -> HttpResponse:
        # PostgreSQL cannot even be asked about a NUL.
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return JsonResponse({"error": "the address holds a NUL character"}, status=400)
        route = request.resolver_match
        if route and hasattr(route.func, "is_without_snapshot"):
            return self.get_response(request)
        with consistent_reads():
            response = self.get_response(request)
            if isinstance(response, StreamingHttpResponse):  # Its queries are yet to be made.
                response.streaming_content = list(response)
            return response

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, DATABASE_AWAY):
            return _unavailable(request, error)
        if not isinstance(error, UserError):
            return None
        status = status_of(error)
        response = render(request, f"{status}.html", {"reason": str(error)}, status=status)
        if isinstance(error, IndexUnavailable):
            response["Retry-After"] = response["Refresh"] = SECONDS_TO_RETRY
        return response


def _unavailable(request: HttpRequest, error: Exception) -> HttpResponse:
    log.error("The database does not answer: %s", " ".join(str(error).split()))
    headers = {"Retry-After": str(RETRY_SECONDS)}
    if request.path.startswith("/api/"):
        return JsonResponse({"error": NO_DATABASE}, status=503, headers=headers)
    # Without the request, so that the page's frame asks the database nothing.
    return HttpResponse(render_to_string("no_database.html"), status=503, headers=headers)
