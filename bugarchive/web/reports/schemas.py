"""Releases, triage lists and people as JSON."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from ninja import Schema

from bugarchive.archive.keys import number_of
from bugarchive.bugmail.addresses import disguise, hide_addresses
from bugarchive.gcc.priorities import PRIORITIES
from bugarchive.reports.past import OTHER_PRIORITY
from bugarchive.reports.people import Duty, Profile
from bugarchive.reports.release import Release, Subset
from bugarchive.reports.triage import Finding, items_of
from bugarchive.reports.wording.status_report import status_text
from bugarchive.web.reports.digest_schemas import BranchCountOut, CommittedFixOut, fixes_out

Day = date


class SampleOut(Schema):
    date: datetime
    open: dict[str, int]


class ReleaseOut(Schema):
    """A branch's regressions. `date` is null for today, and `ids` has each figure's bugs."""

    branch: str
    tracker: str
    date: Day | None
    since: Day
    open: dict[str, int]
    change: dict[str, int]
    presumed: dict[str, int]
    serious: int
    new_in_release: int
    unknown_priority: int
    unknown_state: int
    components: dict[str, dict[str, int]]
    ids: dict[str, list[int]]
    history: list[SampleOut]
    status_report: str


class BranchesOut(Schema):
    tracker: str
    date: Day | None
    branches: list[BranchCountOut]


class FindingOut(Schema):
    id: int
    tracker: str
    summary: str
    component: str | None
    status: str | None
    priority: str | None
    regression: list[str]
    caused_by: list[str]
    fixes: list[CommittedFixOut]
    unfixed: list[str]
    waiting_since: datetime | None
    same_crash: list[int]
    similar: list[int]
    reason: str | None


class TriageListOut(Schema):
    name: str
    title: str
    total: int


class TriageIndexOut(Schema):
    tracker: str
    lists: list[TriageListOut]


class TriagePageOut(TriageListOut):
    results: list[FindingOut]


class PersonOut(Schema):
    """A person's duties. `bugs` counts all bugs by their role, null while the index is built."""

    address: str
    name: str | None
    aliases: list[str]
    commits: int
    bugs: dict[str, int | None]
    blamed: list[FindingOut]
    blamed_in_comments: list[FindingOut]
    backports: list[FindingOut]
    assigned: list[FindingOut]


def release_out(release: Release) -> ReleaseOut:
    return ReleaseOut(
        branch=release.branch,
        tracker=release.tracker,
        date=release.day,
        since=release.since,
        open=_prioritised(release.counts()),
        change=_prioritised(release.change),
        presumed=_prioritised(release.counts(Subset.PRESUMED)),
        serious=len(release.members[Subset.SERIOUS]),
        new_in_release=len(release.members[Subset.NEW]),
        unknown_priority=release.counts()[OTHER_PRIORITY],
        unknown_state=len(release.members[Subset.UNKNOWN_STATE]),
        components=release.by_component(),
        ids={
            subset.name.lower(): sorted(number_of(row.bug_id) for row in rows)
            for subset, rows in release.members.items()
        },
        history=[SampleOut(date=each.moment, open=dict(each.open)) for each in release.history],
        status_report=status_text(release),
    )


def findings_out(findings: Sequence[Finding]) -> list[FindingOut]:
    return [
        FindingOut(
            id=item.bug.number,
            tracker=item.bug.tracker,
            summary=hide_addresses(item.bug.title),
            component=item.bug.component,
            status=item.bug.status,
            priority=item.bug.priority,
            regression=item.bug.branches,
            caused_by=[revision.label for revision in item.culprits],
            fixes=fixes_out(item.fixes),
            unfixed=list(item.unfixed),
            waiting_since=item.finding.waiting_since,
            same_crash=[twin.number for twin in item.twins if not item.finding.is_by_text],
            similar=[twin.number for twin in item.twins if item.finding.is_by_text],
            reason=item.finding.reason or None,
        )
        for item in items_of(findings)
    ]


def person_out(profile: Profile) -> PersonOut:
    return PersonOut(
        address=disguise(profile.person.address),
        name=hide_addresses(profile.person.name) or None,
        aliases=[disguise(alias) for alias in profile.aliases],
        commits=profile.commits,
        bugs={each.role: each.bugs for each in profile.involvements},
        **{duty.name.lower(): findings_out(profile.duties[duty]) for duty in Duty},
    )


def _prioritised(counts: Mapping[str, int]) -> dict[str, int]:
    return {priority: counts[priority] for priority in PRIORITIES}
