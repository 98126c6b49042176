"""The digest's pages, the lists behind its counts, and its text forms."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.archive.queries.lookup import NotFound, trackers_besides
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.gcc.versions import users_version
from bugarchive.reports.digest.backlog import regressions_in_period
from bugarchive.reports.digest.lines import most_urgent_first, plain_lines
from bugarchive.reports.digest.selection import digest_named
from bugarchive.reports.digest.undated import UNDATED, count_undated, undated_digest
from bugarchive.reports.digest.weekly import (
    Digest,
    Part,
    latest_period,
    periodic_digest,
)
from bugarchive.reports.known_values import check_query
from bugarchive.reports.past import mail_dates
from bugarchive.reports.past_filter import PastFilter, tidy_query
from bugarchive.reports.paths import Paths
from bugarchive.reports.weeks import Month, Week, period_named
from bugarchive.reports.wording.layout import (
    MASS_EDITS,
    MOST_BRANCHES,
    PARTS,
    document_of,
    your_lists,
)
from bugarchive.reports.wording.markdown import as_markdown
from bugarchive.reports.wording.text import as_text
from bugarchive.web.my_gcc import remembered_gcc
from bugarchive.web.page_cache import kept_while_current
from bugarchive.web.reports.listing import list_lines, list_regressions, tracker_of
from bugarchive.web.search.addresses import site_url

TEXT_FORMS = {"txt": as_text, "md": as_markdown}


@require_safe
@kept_while_current
def digest_page(request: HttpRequest, name: str | None = None) -> HttpResponse:
    """A digest's page: with no name, of the latest week that has mail behind it."""
    tracker = tracker_of(request)
    mail = mail_dates(tracker)
    name = name or request.GET.get("week") or (str(latest_period(mail)) if mail else UNDATED)
    version = users_version(request.GET.get("gcc"))
    if "gcc" not in request.GET and tracker == GCC_TRACKER:
        version = remembered_gcc(request)
    digest = digest_named(name, tracker, request.GET.get("q", ""), version)
    paths = Paths(tracker, q=digest.query, gcc=version and version.label)
    period = digest.period if isinstance(digest, Digest) else None
    edition, every = str(period or UNDATED), "month" * isinstance(period, Month)
    context: dict[str, object] = {
        "document": document_of(digest),
        "period": period,
        "has_weeks": bool(mail),
        "query": digest.query,
        "gcc": paths.kept["gcc"] or "",
        "tracker": paths.kept["tracker"],
        "feed": paths("digest-feed", every=every),
        "subscribe": paths("subscribe", every=every),
        "text": paths("digest-text", edition, "txt"),
        "markdown": paths("digest-text", edition, "md"),
        "json": paths("api:get_digest", edition),
        "other_trackers": {other: Paths(other)("digests") for other in trackers_besides(tracker)},
    }
    if mail and latest_period(mail) != period:
        context["latest"] = paths("digest", latest_period(mail))
    if isinstance(digest, Digest):
        context |= _around(digest, paths)
    return render(request, "reports/digest.html", context)


def _around(digest: Digest, paths: Paths) -> dict[str, object]:
    """Previous and next stop where the archive's mail does, or crawlers would never stop."""
    period, mail = digest.period, digest.mail
    links: dict[str, object] = {}
    for name, other in (("previous", period.previous), ("next", period.next)):
        if mail and mail.first < other.end and other.start <= mail.last:
            links[name] = {"period": other, "path": paths("digest", other)}
    if isinstance(period, Week) and "previous" in links:
        links["month"] = paths("digest", Month.around(period.first_day))
    if count_undated(digest.tracker):
        links["undated"] = paths("digest", UNDATED)
    if len(digest.counts) > MOST_BRANCHES + 1:
        links["all_branches"] = paths("releases", date=period.last_day, q=None, gcc=None)
    return links


@require_safe
def digest_text(request: HttpRequest, name: str, form: str) -> HttpResponse:
    version = users_version(request.GET.get("gcc"))
    digest = digest_named(name, tracker_of(request), request.GET.get("q", ""), version)
    text = TEXT_FORMS[form](document_of(digest), site_url(request))
    return HttpResponse(text, content_type="text/plain; charset=utf-8")


@require_safe
def week_list(request: HttpRequest, name: str, which: str) -> HttpResponse:
    """All bugs of one section, mass edit or count of a digest."""
    period, tracker = period_named(name), tracker_of(request)
    check_query(query := tidy_query(request.GET.get("q", "")))
    context = {
        "parent": f"Digest {period}" + (f" ({query})" if query else ""),
        "parent_path": Paths(tracker, q=query, gcc=request.GET.get("gcc"))("digest", period),
        "day": period.last_day,
    }
    if which == "open":
        regressions = regressions_in_period(period, tracker, PastFilter(query))
        return list_regressions(request, regressions, tracker, **context)
    if version := users_version(request.GET.get("gcc")):
        mine = digest_named(name, tracker, query, version)
        lists = your_lists(mine.yours) if isinstance(mine, Digest) and mine.yours else {}
        if which in lists:
            return list_lines(request, lists[which][1], None, title=lists[which][0], **context)
    if which not in PARTS and which not in MASS_EDITS:
        raise NotFound("a digest has no such section")
    digest = periodic_digest(period, tracker, query)
    if which in PARTS:
        part = Part(which)
        return list_lines(request, digest.parts[part], part, title=PARTS[part][0], **context)
    keys = (key for edit in digest.mass_edits if edit.kind == which for key in edit.keys)
    lines = most_urgent_first(plain_lines([digest.touched[key] for key in keys], period.end))
    title = f"Bugs {MASS_EDITS[which][0]}"
    return list_lines(request, lines, Part.OPEN_P1, title=title, **context)


@require_safe
def undated_list(request: HttpRequest) -> HttpResponse:
    check_query(query := request.GET.get("q", ""))
    digest = undated_digest(tracker_of(request), query)
    groupings = {
        "branch": digest.by_branch,
        "component": digest.by_component,
        "culprit": digest.by_culprit,
        "added": {str(ingest.week): ingest.added for ingest in digest.ingests},
        "more": {str(ingest.week): ingest.more for ingest in digest.ingests},
    }
    lines, title = digest.regressions, "Regressions"
    for field, groups in groupings.items():
        if value := request.GET.get(field):
            lines, title = groups.get(value, ()), f"Regressions, {field}: {value}"
    parent_path = Paths(digest.tracker, q=digest.query)("digest", UNDATED)
    parent = "Digest of undated mail"
    return list_lines(request, lines, None, title=title, parent=parent, parent_path=parent_path)
