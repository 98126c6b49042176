"""Releases, triage lists and people as JSON."""

from collections.abc import Mapping, Sequence
from datetime import date, datetime

from ninja import Schema

from bugarchive.archive.keys import number_of
from bugarchive.bugmail.addresses import disguise, hide_addresses
from bugarchive.gcc.priorities import PRIORITIES
from bugarchive.reports.past import OTHER_PRIORITY
from bugarchive.reports.people import Duty, Profile
from bugarchive.reports.release import Release, Subset, branch_counts
from bugarchive.reports.triage import TRIAGE_LISTS, Finding, count_findings, items_of, triage_list
from bugarchive.reports.wording.status_report import status_text
from bugarchive.web.reports.digest_schemas import (
    BranchCountOut,
    CommittedFixOut,
    ReportOut,
    branch_count_out,
    fixes_out,
)

Day = date


class SampleOut(Schema):
    date: datetime
    open: dict[str, int]
    not_yet_seen: int


class ReleaseOut(ReportOut):
    """A branch's regressions. `date` is null for today, and `ids` has each figure's bugs."""

    branch: str
    tracker: str
    date: Day | None
    since: Day
    component: str | None
    priority: str | None
    open: dict[str, int]
    change: dict[str, int]
    presumed: dict[str, int]
    serious: int
    new_in_release: int
    unknown_priority: int
    unknown_state: int
    not_yet_seen: int
    components: dict[str, dict[str, int]]
    ids: dict[str, list[int]]
    history: list[SampleOut]
    status_report: str


class BranchesOut(ReportOut):
    """`ids` are the bugs of one cell of the table, if `branch`, `priority` or `state` names one."""

    tracker: str
    date: Day | None
    branches: list[BranchCountOut]
    ids: list[int] | None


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


class TriageIndexOut(ReportOut):
    tracker: str
    lists: list[TriageListOut]


class TriagePageOut(TriageListOut, ReportOut):
    results: list[FindingOut]


class PersonOut(ReportOut):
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
        component=release.component,
        priority=release.priority,
        open=_prioritised(release.counts()),
        change=_prioritised(release.change),
        presumed=_prioritised(release.counts(Subset.PRESUMED)),
        serious=len(release.members[Subset.SERIOUS]),
        new_in_release=len(release.members[Subset.NEW]),
        unknown_priority=release.counts()[OTHER_PRIORITY],
        unknown_state=len(release.members[Subset.UNKNOWN_STATE]),
        not_yet_seen=len(release.members[Subset.NOT_YET_SEEN]),
        components=release.by_component(),
        ids={
            subset.name.lower(): sorted(number_of(row.bug_id) for row in rows)
            for subset, rows in release.members.items()
        },
        history=[
            SampleOut(date=each.moment, open=dict(each.open), not_yet_seen=each.not_yet_seen)
            for each in release.history
        ],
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
        ignored=[],
        bugs={each.role: each.bugs for each in profile.involvements},
        **{duty.name.lower(): findings_out(profile.duties[duty]) for duty in Duty},
    )


def _prioritised(counts: Mapping[str, int]) -> dict[str, int]:
    return {priority: counts[priority] for priority in PRIORITIES}


def triage_index_out(tracker: str) -> TriageIndexOut:
    counts = count_findings(tracker)
    lists = [TriageListOut(name=t.slug, title=t.title, total=counts[t.slug]) for t in TRIAGE_LISTS]
    return TriageIndexOut(tracker=tracker, lists=lists)


def triage_page_out(name: str, tracker: str, limit: int, offset: int) -> TriagePageOut:
    chosen = triage_list(name)
    total, findings = chosen.stretch(tracker, limit, offset)
    return TriagePageOut(name=name, title=chosen.title, total=total, results=findings_out(findings))


def branches_out(tracker: str, day: Day | None, ids: list[int] | None = None) -> BranchesOut:
    counts = [branch_count_out(count) for count in branch_counts(tracker, day)]
    return BranchesOut(tracker=tracker, date=day, branches=counts, ids=ids)
