"""The list of components, and the page of each."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.archive.queries.coverage import coverage
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.queries.totals import bugs_by_component, latest_bugs, regressions_by_branch
from bugarchive.search.query import write_term

BRANCHES = 6
LATEST_BUGS = 30


@require_safe
def components_page(request: HttpRequest) -> HttpResponse:
    context = {"components": bugs_by_component(), "coverage": coverage()}
    return render(request, "pages/components.html", context)


@require_safe
def component_page(request: HttpRequest, component: str) -> HttpResponse:
    totals = next((row for row in bugs_by_component() if row.component == component), None)
    if not totals:
        raise NotFound(f"no bug in the archive has the component {component[:80]!r}")
    branches = regressions_by_branch(component)
    context = {
        "totals": totals,
        "coverage": coverage(),
        "within": write_term("component", component),
        "branches": branches[:BRANCHES],
        "older_branches": branches[BRANCHES:],
        "bugs": latest_bugs(LATEST_BUGS, component),
    }
    return render(request, "pages/component.html", context)
