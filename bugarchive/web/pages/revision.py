"""The pages of a revision, of a range of them, and of the top culprits."""

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.coverage import coverage
from bugarchive.archive.queries.culprits import MAX_CULPRITS, top_culprits
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.queries.ranges import bugs_of_range, find_range
from bugarchive.archive.queries.revision_identity import commits_of
from bugarchive.archive.queries.revision_report import report_on_revision
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.gcc.revisions import Revision, parse_revision
from bugarchive.links import bugzilla_url, git_url
from bugarchive.web.page_cache import kept_while_current

CULPRITS_A_PAGE = 50
COMMITS_A_PAGE = 200
# A popular snapshot is the version tested in hundreds of reports.
MAX_BUGS_A_ROLE = 100


@require_safe
@kept_while_current
def revision_page(request: HttpRequest, spelling: str) -> HttpResponse:
    try:
        report = report_on_revision(spelling)
    except NotFound as error:
        asked = parse_revision(spelling)
        missing = {"reason": str(error), "elsewhere": git_url(asked) if asked else None}
        return render(request, "404.html", missing, status=404)
    roles = [
        {
            "heading": heading,
            "field": field,
            "count": len(some),
            "rows": [(report.bugs[link.bug_key], link) for link in some[-MAX_BUGS_A_ROLE:]],
        }
        for heading, field, some in (
            ("Caused", "caused-by", report.links.caused),
            ("Its backports caused", None, report.backports_caused),
            ("Fixed", "fixed-by", report.links.fixed),
            ("Mentioned in", "rev", report.links.mentioned),
        )
    ]
    absent = [(number, bugzilla_url(GCC_TRACKER, None, number)) for number in report.absent_bugs]
    context = {"report": report, "revision": report.revision, "roles": roles, "absent": absent}
    return render(request, "pages/revision.html", context)


@require_safe
def range_page(request: HttpRequest, typed: str) -> HttpResponse:
    commits = find_range(typed)
    found = bugs_of_range(commits)
    stored = commits.stored_commits().defer("message")
    context = {
        "range": commits,
        "roles": [
            {"heading": heading, "field": field, "count": len(by_bug), "rows": _last_rows(by_bug)}
            for heading, field, by_bug in (
                ("Caused", "caused-by", found.caused),
                ("Fixed", "fixed-by", found.fixed),
            )
        ],
        "page": Paginator(stored, COMMITS_A_PAGE).get_page(request.GET.get("page")),
    }
    return render(request, "pages/range.html", context)


def _last_rows(by_bug: dict[int, list[Revision]]) -> list[tuple[Bug, list[object]]]:
    """The newest bugs, each with its revisions and what is known of those."""
    bugs = Bug.objects.in_bulk(list(by_bug)[-MAX_BUGS_A_ROLE:])
    commits = commits_of(revision for key in bugs for revision in by_bug[key])
    return [(bugs[key], [(r, commits.get(r)) for r in by_bug[key]]) for key in sorted(bugs)]


@require_safe
def culprits_page(request: HttpRequest) -> HttpResponse:
    page = Paginator(top_culprits(), CULPRITS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "coverage": coverage(), "limit": MAX_CULPRITS}
    return render(request, "pages/culprits.html", context)
