"""The index of branches, a release's page, and the lists behind their counts."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.errors import UserError
from bugarchive.fold.scripted_edits import previous_branch
from bugarchive.gcc.priorities import PRIORITIES
from bugarchive.reports.past import OTHER_PRIORITY, by_urgency, mail_dates
from bugarchive.reports.paths import Paths
from bugarchive.reports.release import (
    Release,
    Subset,
    branch_counts,
    regressions_on,
    release_status,
)
from bugarchive.reports.weeks import end_of, read_day
from bugarchive.reports.wording.document import Count, Row, Table, branch_table
from bugarchive.reports.wording.phrases import branch_name, signed
from bugarchive.reports.wording.status_report import status_rows, status_text
from bugarchive.web.page_cache import kept_while_current
from bugarchive.web.reports.chart import chart_of
from bugarchive.web.reports.listing import (
    entries_at,
    list_regressions,
    list_rows,
    tracker_of,
)

FIRST_BUGS = 10
SUBSET_TITLES = {
    Subset.OPEN: "Open regressions",
    Subset.P1_TO_P3: "Open regressions at P1 to P3",
    Subset.SERIOUS: "Serious regressions",
    Subset.NO_MILESTONE: "Open regressions at P1 to P3 with no milestone",
    Subset.NEW: "Regressions new in this release",
    Subset.PRESUMED: "Regressions presumed to affect this release",
    Subset.UNKNOWN_STATE: "Regressions of unknown state",
    Subset.NOT_YET_SEEN: "Regressions that were open at their first mail here, which came later",
}


@require_safe
def release_index(request: HttpRequest) -> HttpResponse:
    tracker, day = tracker_of(request), read_day(request.GET.get("date"))
    counts, paths = branch_counts(tracker, day), Paths(tracker, date=day)
    context = {
        "day": day,
        "tracker": paths.kept["tracker"],
        "mail": mail_dates(tracker),
        "table": branch_table(counts, tracker, ("releases-list",), paths, day),
        "json": paths("api:get_branches"),
    }
    return render(request, "reports/releases.html", context)


@require_safe
def index_list(request: HttpRequest) -> HttpResponse:
    tracker, day = tracker_of(request), read_day(request.GET.get("date"))
    parent_path = Paths(tracker, date=day)("releases")
    regressions = regressions_on(tracker, day)
    return list_regressions(
        request, regressions, tracker, parent="Releases", parent_path=parent_path, day=day
    )


@require_safe
@kept_while_current
def release_page(request: HttpRequest, branch: str) -> HttpResponse:
    release = release_for(request, branch)
    paths = Paths(
        release.tracker, date=release.day, component=release.component, priority=release.priority
    )
    listing = ("release-list", branch)
    figures = {
        subset.name.lower(): Count(len(rows), paths(*listing, set=subset.value))
        for subset, rows in release.members.items()
    }
    status = [
        Count(row.count, path, row.label, signed(row.change))
        for row in status_rows(release)
        for path in [
            paths(*listing, set=row.subset.value, priority=row.priority or release.priority)
        ]
    ]
    mail = release.mail
    first = by_urgency(release.members[Subset.OPEN] or release.members[Subset.UNKNOWN_STATE])
    context = {
        "release": release,
        "name": branch_name(branch, release.tracker),
        "previous": previous_branch(branch),
        "kept": paths.kept,
        "narrowed": _narrowing(release),
        "figures": figures,
        "no_priority": Count(
            release.counts()[OTHER_PRIORITY], paths(*listing, priority=OTHER_PRIORITY)
        ),
        "status": status,
        "status_text": status_text(release),
        "chart": chart_of(release.history),
        "first_bugs": entries_at(first[:FIRST_BUGS], release.tracker),
        "components": _component_table(release, paths),
        "is_before_mail": bool(mail and release.day and end_of(release.day) <= mail.first),
        "index": Paths(release.tracker, date=release.day)("releases"),
        "json": paths("api:get_release", branch, since=request.GET.get("since")),
    }
    return render(request, "reports/release.html", context)


@require_safe
def release_list(request: HttpRequest, branch: str) -> HttpResponse:
    subset, release = subset_of(request), release_for(request, branch)
    return list_rows(
        request,
        by_urgency(release.members[subset]),
        release.tracker,
        title=", ".join(filter(None, (SUBSET_TITLES[subset], _narrowing(release)))),
        parent=branch_name(branch, release.tracker),
        parent_path=Paths(release.tracker, date=release.day)("release", branch),
        day=release.day,
    )


def subset_of(request: HttpRequest) -> Subset:
    if (subset := request.GET.get("set") or Subset.OPEN) not in SUBSET_TITLES:
        raise UserError(f"the set must be one of {', '.join(Subset)}")
    return Subset(subset)


def release_for(request: HttpRequest, branch: str) -> Release:
    day, since = (read_day(request.GET.get(name)) for name in ("date", "since"))
    component, priority = (request.GET.get(name) or None for name in ("component", "priority"))
    tracker = tracker_of(request)
    return release_status(branch, tracker, day, since, component=component, priority=priority)


def _narrowing(release: Release) -> str:
    priority = release.priority and f"priority {release.priority}"
    return ", ".join(filter(None, (priority, release.component)))


def _component_table(release: Release, paths: Paths) -> Table:
    """Bugs of unknown state have a column, since undated mail leaves little else to show."""
    listing = ("release-list", release.branch)
    open_counts, unknown = release.by_component(), release.by_component(Subset.UNKNOWN_STATE)
    groups = [*PRIORITIES, *[OTHER_PRIORITY] * bool(release.counts()[OTHER_PRIORITY])]
    rows = []
    for component in {**open_counts, **unknown}:
        counts = open_counts.get(component, {})
        cells = [
            Count(counts.get(group, 0), paths(*listing, priority=group, component=component))
            for group in groups
        ]
        cells.append(Count(sum(counts.values()), paths(*listing, component=component)))
        if unknown:
            path = paths(*listing, set=Subset.UNKNOWN_STATE.value, component=component)
            cells.append(Count(sum(unknown.get(component, {}).values()), path))
        rows.append(Row(component, None, cells))
    heads = [*(group.capitalize() for group in groups), "Total"]
    return Table(heads + ["State unknown"] * bool(unknown), rows)
