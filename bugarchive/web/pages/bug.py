"""A bug's page, and the addresses that lead to it."""

import re

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_safe

from bugarchive.archive.queries.bug_report import BugReport, report_on_bug
from bugarchive.archive.queries.lookup import NotFound, chosen_tracker, find_bug
from bugarchive.errors import UserError
from bugarchive.links import bug_json_path, bug_path, bugzilla_url
from bugarchive.matching import same_crash_bugs
from bugarchive.search.index import IndexUnavailable
from bugarchive.search.similar import lookalikes_of
from bugarchive.web.absent_bugs import addresses_beside, bugzilla_address
from bugarchive.web.my_gcc import asked_gcc
from bugarchive.web.page_cache import kept_while_current
from bugarchive.web.pages.history import history_of, people_in

LOOKALIKES = 4
RELATED_IN_VIEW = 6
# A meta-bug has a thousand; the API lists them all.
MAX_RELATED = 200
BUG_NUMBER = re.compile(r"(?:PR)? ?([0-9]{1,20})", re.IGNORECASE)


@require_safe
@kept_while_current
def bug_page(request: HttpRequest, number: str, tracker: str | None = None) -> HttpResponse:
    tracker = chosen_tracker(tracker or request.GET.get("tracker"))
    try:
        bug = find_bug(int(number), tracker)
    except NotFound as error:
        missing = {"reason": str(error), "elsewhere": bugzilla_address(tracker, int(number))}
        return render(request, "404.html", missing, status=404)
    report = report_on_bug(bug, asked_gcc(request))
    people = people_in(report.thread)
    context = {
        "bug": bug,
        "report": report,
        "bugzilla_url": bugzilla_url(bug.tracker, bug.tracker_url, bug.number),
        "json_path": bug_json_path(bug.tracker, bug.number),
        "addresses": addresses_beside(bug, [bug.duplicate_of] if bug.duplicate_of else []),
        "assignee": bug.assignee and people.get(bug.assignee, bug.assignee),
        "reporter": bug.reporter and people.get(bug.reporter, bug.reporter),
        "related": report.related[:RELATED_IN_VIEW],
        "more_related": report.related[RELATED_IN_VIEW:MAX_RELATED],
        "has_unlisted_related": len(report.related) > MAX_RELATED,
        **_lookalikes(report),
        "see_also": [url for url in bug.see_also if url.startswith(("http://", "https://"))],
        "history": history_of(bug, report.thread, request.GET.get("page")),
    }
    return render(request, "pages/bug.html", context)


def _lookalikes(report: BugReport) -> dict[str, object]:
    if report.crashes and (same_crash := same_crash_bugs(report.bug, LOOKALIKES)):
        return {"same_crash": same_crash}
    try:
        return {"similar": lookalikes_of(report, LOOKALIKES)}
    except IndexUnavailable:
        return {}


def short_link(request: HttpRequest, number: str) -> HttpResponse:
    return redirect(bug_path(chosen_tracker(request.GET.get("tracker")), int(number)))


def bugzilla_link(request: HttpRequest) -> HttpResponse:
    if not (match := BUG_NUMBER.fullmatch(request.GET.get("id", "").strip())):
        raise UserError("show_bug.cgi needs a bug number, as in show_bug.cgi?id=107661")
    return short_link(request, match[1])
