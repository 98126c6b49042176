"""Pages for programs, crawlers and monitors."""

from datetime import datetime

from django.db import DatabaseError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.utils import timezone
from django.views.decorators.http import require_safe

from bugarchive.archive.models import Archive, DirtyBug, Message
from bugarchive.archive.queries.coverage import mail_dates
from bugarchive.search.index import index_status
from bugarchive.web.api.root import api

# Facets, sorting, paging and past dates combine without end; bugs and digests are finite.
ROBOTS = """\
User-agent: *
Disallow: /search
Disallow: /match
Disallow: /api/
Disallow: /messages/
Disallow: /people/
Disallow: /*/blocks/
Disallow: /*?
"""


@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return HttpResponse(ROBOTS, content_type="text/plain")


@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("favicon.svg"), permanent=True)


@require_safe
def health(request: HttpRequest) -> HttpResponse:
    try:
        last_stored = Message.objects.order_by("-pk").values_list("received", flat=True).first()
        index = index_status()
        state = {
            "ok": True,
            "last_mail_age_seconds": _age(mail_dates()[1]),
            "last_stored_age_seconds": _age(last_stored),
            "unfolded_bugs": DirtyBug.objects.count(),
            "index_ready": index.is_ready,
            "index_lag_bugs": index.lag,
            "needs_rebuild": Archive.current().needs_rebuild,
        }
    except DatabaseError:
        return JsonResponse({"ok": False, "error": "the database does not answer"}, status=503)
    return JsonResponse(state)


def _age(moment: datetime | None) -> int | None:
    return int((timezone.now() - moment).total_seconds()) if moment else None


@require_safe
def api_page(request: HttpRequest) -> HttpResponse:
    routes = [
        {"method": method.upper(), "path": path, **operation}
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method, operation in methods.items()
    ]
    return render(request, "pages/api.html", {"routes": routes})
