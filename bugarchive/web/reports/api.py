"""GET /api/digests, /api/releases, /api/triage and /api/people."""

from django.http import HttpRequest
from ninja import Router

from bugarchive.archive.keys import tracker_host
from bugarchive.archive.queries.lookup import chosen_tracker
from bugarchive.errors import UserError
from bugarchive.reports.digest.selection import digest_named
from bugarchive.reports.people import profile_of
from bugarchive.reports.release import branch_counts, release_status
from bugarchive.reports.triage import TRIAGE_LISTS, count_findings, triage_list
from bugarchive.reports.weeks import read_day
from bugarchive.web.api.errors import ErrorOut
from bugarchive.web.reports import schemas
from bugarchive.web.reports.digest_schemas import (
    DigestOut,
    UndatedDigestOut,
    branch_count_out,
    digest_out,
)

MAX_LIMIT = 1000
ERRORS = {400: ErrorOut, 404: ErrorOut}
DIGEST = {200: DigestOut | UndatedDigestOut, **ERRORS}

router = Router(tags=["reports"])


@router.get("/digests/", response=DIGEST, summary="The latest digest")
def get_latest_digest(
    request: HttpRequest, q: str = "", tracker: str | None = None
) -> DigestOut | UndatedDigestOut:
    """That of the last full week, or the undated one where no mail has a date."""
    return digest_out(digest_named(None, chosen_tracker(tracker), q))


@router.get("/digests/{week}", response=DIGEST, summary="One digest")
def get_digest(
    request: HttpRequest, week: str, q: str = "", tracker: str | None = None
) -> DigestOut | UndatedDigestOut:
    """`week` is an ISO week such as 2026-W12, or `undated`. `q` narrows it by any search."""
    return digest_out(digest_named(week, chosen_tracker(tracker), q))


@router.get("/releases/", response={200: schemas.BranchesOut, **ERRORS}, summary="All branches")
def get_branches(
    request: HttpRequest, date: str | None = None, tracker: str | None = None
) -> schemas.BranchesOut:
    """Open regressions by branch and priority, today or at the end of `date`."""
    host, day = chosen_tracker(tracker), read_day(date)
    counts = [branch_count_out(count) for count in branch_counts(host, day)]
    return schemas.BranchesOut(tracker=host, date=day, branches=counts)


@router.get("/releases/{branch}", response={200: schemas.ReleaseOut, **ERRORS}, summary="A release")
def get_release(
    request: HttpRequest,
    branch: str,
    date: str | None = None,
    since: str | None = None,
    tracker: str | None = None,
) -> schemas.ReleaseOut:
    """Today or at the end of `date`. `change` counts from `since`, by default the last week."""
    release = release_status(branch, chosen_tracker(tracker), read_day(date), read_day(since))
    return schemas.release_out(release)


@router.get("/triage/", response={200: schemas.TriageIndexOut, **ERRORS}, summary="Triage lists")
def get_triage_lists(request: HttpRequest, tracker: str | None = None) -> schemas.TriageIndexOut:
    """The name and length of each list."""
    host = chosen_tracker(tracker)
    counts = count_findings(host)
    lists = [
        schemas.TriageListOut(name=each.slug, title=each.title, total=counts[each.slug])
        for each in TRIAGE_LISTS
    ]
    return schemas.TriageIndexOut(tracker=host, lists=lists)


@router.get("/triage/{name}", response={200: schemas.TriagePageOut, **ERRORS}, summary="One list")
def get_triage_list(
    request: HttpRequest, name: str, limit: int = 100, offset: int = 0, tracker: str | None = None
) -> schemas.TriagePageOut:
    """One stretch of a triage list."""
    if not 0 <= limit <= MAX_LIMIT or offset < 0:
        raise UserError(f"the limit must be from 0 to {MAX_LIMIT:,}, and the offset at least 0")
    chosen = triage_list(name)
    findings = chosen.find(chosen_tracker(tracker))
    results = schemas.findings_out(findings[offset : offset + limit])
    return schemas.TriagePageOut(
        name=name, title=chosen.title, total=len(findings), results=results
    )


@router.get("/people/{address}", response={200: schemas.PersonOut, **ERRORS}, summary="A person")
def get_person(request: HttpRequest, address: str, tracker: str | None = None) -> schemas.PersonOut:
    """Regressions blamed on their commits, backports owed and assigned bugs, on any tracker."""
    return schemas.person_out(profile_of(address, tracker_host(tracker) if tracker else None))
