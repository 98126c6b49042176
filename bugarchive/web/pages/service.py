"""Pages for programs and crawlers."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.templatetags.static import static
from django.views.decorators.http import require_safe

from bugarchive.web.api.root import api
from bugarchive.web.middleware import without_snapshot

# Facets, sorting, paging and past dates combine without end; bugs and digests are finite.
ROBOTS = """\
User-agent: *
Disallow: /search
Disallow: /match
Disallow: /api/
Disallow: /messages/
Disallow: /metrics
Disallow: /people/
Disallow: /*/blocks/
Disallow: /*?
"""


@without_snapshot
@require_safe
def robots(request: HttpRequest) -> HttpResponse:
    return HttpResponse(ROBOTS, content_type="text/plain")


@without_snapshot
@require_safe
def favicon(request: HttpRequest) -> HttpResponse:
    return redirect(static("favicon.svg"), permanent=True)


@require_safe
def api_page(request: HttpRequest) -> HttpResponse:
    routes = [
        {"method": method.upper(), "path": path, **operation}
        for path, methods in api.get_openapi_schema()["paths"].items()
        for method, operation in methods.items()
    ]
    return render(request, "pages/api.html", {"routes": routes})
