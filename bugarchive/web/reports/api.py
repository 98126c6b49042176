"""GET /api/digests, /api/releases, /api/triage and /api/people."""

from collections.abc import Callable
from functools import wraps
from inspect import signature
from typing import Any, TypeVar, cast

from django.http import HttpRequest
from ninja import Router

from bugarchive.archive.keys import number_of
from bugarchive.archive.queries.lookup import known_tracker
from bugarchive.gcc.versions import users_version
from bugarchive.reports.digest.selection import digest_named
from bugarchive.reports.release import regressions_on
from bugarchive.reports.weeks import read_day
from bugarchive.web.api.errors import ErrorOut
from bugarchive.web.reports import schemas
from bugarchive.web.reports.digest_schemas import DigestOut, ReportOut, UndatedDigestOut, digest_out
from bugarchive.web.reports.listing import cell_of
from bugarchive.web.reports.people import profile_for
from bugarchive.web.reports.releases import release_for
from bugarchive.web.reports.triage import ITEMS_A_PAGE

Route = TypeVar("Route", bound=Callable[..., ReportOut])

ERRORS = {400: ErrorOut, 404: ErrorOut}
DIGEST = {200: DigestOut | UndatedDigestOut, **ERRORS}

router = Router(tags=["reports"])


def naming_ignored(route: Route) -> Route:
    """A filter that is dropped in silence would make a reply seem to say what it does not."""
    taken = set(list(signature(route).parameters)[1:])

    @wraps(route)
    def answer(request: HttpRequest, **arguments: Any) -> ReportOut:
        reply = route(request, **arguments)
        in_path = request.resolver_match.kwargs if request.resolver_match else {}
        reply.ignored = sorted(set(request.GET) - (taken - set(in_path)))
        return reply

    return cast(Route, answer)


@router.get("/digests/", response=DIGEST, summary="The latest digest")
@naming_ignored
def get_latest_digest(
    request: HttpRequest,
    q: str = "",
    tracker: str | None = None,
    week: str | None = None,
    gcc: str | None = None,
) -> DigestOut | UndatedDigestOut:
    """That of `week` or the last full week, or the undated one where no mail has a date."""
    return digest_out(digest_named(week, known_tracker(tracker), q, users_version(gcc)))


@router.get("/digests/{week}", response=DIGEST, summary="One digest")
@naming_ignored
def get_digest(
    request: HttpRequest, week: str, q: str = "", tracker: str | None = None, gcc: str | None = None
) -> DigestOut | UndatedDigestOut:
    """`week` is 2026-W12, the month 2026-03, or `undated`. `q` narrows it by any search.

    `gcc` adds `yours`: what that time meant for that version.
    """
    return digest_out(digest_named(week, known_tracker(tracker), q, users_version(gcc)))


@router.get("/releases/", response={200: schemas.BranchesOut, **ERRORS}, summary="All branches")
@naming_ignored
def get_branches(
    request: HttpRequest,
    date: str | None = None,
    tracker: str | None = None,
    branch: str | None = None,
    priority: str | None = None,
    state: str | None = None,
) -> schemas.BranchesOut:
    """Open regressions by branch and priority, today or at the end of `date`."""
    host, day, ids = known_tracker(tracker), read_day(date), None
    if branch or priority or state:
        branch, priority, is_known = cell_of(request)
        rows = regressions_on(host, day).counted(branch, priority, is_known=is_known)
        ids = sorted(number_of(row.bug_id) for row in rows)
    return schemas.branches_out(host, day, ids)


@router.get("/releases/{branch}", response={200: schemas.ReleaseOut, **ERRORS}, summary="A release")
@naming_ignored
def get_release(
    request: HttpRequest,
    branch: str,
    date: str | None = None,
    since: str | None = None,
    tracker: str | None = None,
    component: str | None = None,
    priority: str | None = None,
) -> schemas.ReleaseOut:
    """Today or at the end of `date`. `change` counts from `since`, by default the last week."""
    return schemas.release_out(release_for(request, branch))


@router.get("/triage/", response={200: schemas.TriageIndexOut, **ERRORS}, summary="Triage lists")
@naming_ignored
def get_triage_lists(request: HttpRequest, tracker: str | None = None) -> schemas.TriageIndexOut:
    """The name and length of each list."""
    return schemas.triage_index_out(known_tracker(tracker))


@router.get("/triage/{name}", response={200: schemas.TriagePageOut, **ERRORS}, summary="One list")
@naming_ignored
def get_triage_list(
    request: HttpRequest,
    name: str,
    limit: int = 100,
    offset: int = 0,
    tracker: str | None = None,
    page: int | None = None,
) -> schemas.TriagePageOut:
    """One stretch of a triage list. `page` asks for what that page of the site shows."""
    if page is not None:
        limit, offset = ITEMS_A_PAGE, (page - 1) * ITEMS_A_PAGE
    return schemas.triage_page_out(name, known_tracker(tracker), limit, offset)


@router.get(
    "/people/{path:address}", response={200: schemas.PersonOut, **ERRORS}, summary="A person"
)
@naming_ignored
def get_person(request: HttpRequest, address: str, tracker: str | None = None) -> schemas.PersonOut:
    """Regressions blamed on their commits, backports owed and assigned bugs, on any tracker."""
    return schemas.person_out(profile_for(request, address))
