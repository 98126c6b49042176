from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.archive.queries.coverage import coverage
from bugarchive.archive.queries.culprits import MAX_CULPRITS, top_culprits
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.queries.revision_report import report_on_revision
from bugarchive.bugmail.notification import Person
from bugarchive.gcc.revisions import parse_revision
from bugarchive.links import git_url

CULPRITS_A_PAGE = 50
# A popular snapshot is the version tested in hundreds of reports.
MAX_BUGS_A_ROLE = 100


@require_safe
def revision_page(request: HttpRequest, spelling: str) -> HttpResponse:
    try:
        report = report_on_revision(spelling)
    except NotFound as error:
        asked = parse_revision(spelling)
        missing = {"reason": str(error), "elsewhere": git_url(asked) if asked else None}
        return render(request, "404.html", missing, status=404)
    links, commit = report.links, report.commit
    roles = [
        {
            "heading": heading,
            "field": field,
            "count": len(some),
            "rows": [(report.bugs[link.bug_key], link.mention) for link in some[-MAX_BUGS_A_ROLE:]],
        }
        for heading, field, some in (
            ("Caused", "caused-by", links.caused),
            ("Fixed", "fixed-by", links.fixed),
            ("Mentioned in", "rev", links.mentioned),
        )
    ]
    author = Person(commit.author_address, commit.author_name) if commit else None
    context = {"report": report, "revision": report.revision, "roles": roles, "author": author}
    return render(request, "pages/revision.html", context)


@require_safe
def culprits_page(request: HttpRequest) -> HttpResponse:
    page = Paginator(top_culprits(), CULPRITS_A_PAGE).get_page(request.GET.get("page"))
    context = {"page": page, "coverage": coverage(), "limit": MAX_CULPRITS}
    return render(request, "pages/culprits.html", context)
