"""The home page: what the archive covers, and the ways into it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.archive.models import Archive
from bugarchive.archive.queries.totals import latest_bugs
from bugarchive.reports.overview import ROWS, overview
from bugarchive.web.page_cache import kept_while_current

LATEST_BUGS = 15


@require_safe
@kept_while_current
def home(request: HttpRequest) -> HttpResponse:
    totals = overview()
    context = {
        "coverage": totals.coverage,
        "trackers": totals.trackers,
        "needs_rebuild": Archive.current().needs_rebuild,
        "branches": totals.branches[:ROWS],
        "older_branches": totals.branches[ROWS:],
        "culprits": totals.culprits,
        "sites": totals.sites,
        "components": totals.components,
        "bugs": latest_bugs(LATEST_BUGS),
    }
    return render(request, "pages/home.html", context)
