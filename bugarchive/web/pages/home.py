"""The home page: what the archive covers, and the ways into it."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.archive.models import Archive
from bugarchive.archive.queries.coverage import coverage
from bugarchive.archive.queries.culprits import top_culprits
from bugarchive.archive.queries.lookup import bugs_by_tracker
from bugarchive.archive.queries.totals import bugs_by_component, latest_bugs, regressions_by_branch
from bugarchive.matching import top_crash_sites

ROWS = 6
LATEST_BUGS = 15


@require_safe
def home(request: HttpRequest) -> HttpResponse:
    held, branches = coverage(), regressions_by_branch()
    context = {
        "coverage": held,
        "trackers": bugs_by_tracker(),
        "needs_rebuild": Archive.current().needs_rebuild,
        "branches": branches[:ROWS],
        "older_branches": branches[ROWS:],
        "culprits": top_culprits(ROWS),
        "sites": top_crash_sites(ROWS, by_open=held.knows_most_states),
        "gcc": request.COOKIES.get("gcc", ""),
        "components": bugs_by_component()[: 2 * ROWS],
        "bugs": latest_bugs(LATEST_BUGS),
    }
    return render(request, "pages/home.html", context)
