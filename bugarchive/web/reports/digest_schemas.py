"""A digest as JSON. It is never cut short."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from ninja import Field, Schema

from bugarchive.bugmail.addresses import disguise, hide_addresses
from bugarchive.gcc.answer.wording import Standing
from bugarchive.gcc.priorities import PRIORITIES
from bugarchive.gcc.revisions import Revision
from bugarchive.reports.backports import CommittedFix
from bugarchive.reports.digest.covering import Covered
from bugarchive.reports.digest.lines import Line
from bugarchive.reports.digest.selection import AnyDigest
from bugarchive.reports.digest.undated import UNDATED, Groups, UndatedDigest
from bugarchive.reports.digest.weekly import Digest, Part
from bugarchive.reports.digest.yours import Yours
from bugarchive.reports.open_regressions import BranchCount
from bugarchive.reports.past import OTHER_PRIORITY


class ReportOut(Schema):
    """The reply of a report. `ignored` names the request's parameters that it does not take."""

    ignored: list[str] = Field(default_factory=list)


class BranchCountOut(Schema):
    """One branch's open regressions. "all" is the total, and "none" markers with no branch."""

    branch: str
    open: dict[str, int]
    change: dict[str, int]
    unknown_priority: int
    unknown_state: int


class CommittedFixOut(Schema):
    revision: str | None
    branch: str | None


# There may be thousands, and a Schema takes ten times as long to check.
@dataclass(frozen=True, slots=True)
class DigestBugOut:
    """A bug as it stood at the week's end."""

    id: int
    summary: str
    component: str | None
    status: str | None
    resolution: str | None
    priority: str | None
    kind: str | None
    assignee: str | None
    regression: list[str]
    caused_by: list[str]
    culprit_authors: list[str]


class NewsOut(Schema):
    """What is known of a bug's cause and fix. `suspected` is (last good, first bad)."""

    id: int
    suspected: list[str] | None
    fixes: list[CommittedFixOut]
    left_marker: list[str]


class MassEditOut(Schema):
    kind: str
    details: list[str]
    ids: list[int]


class YourBugOut(Schema):
    """A bug's answer at the period's end. `on_branch` are its fix's commits on your branch."""

    id: int
    summary: str
    kind: str | None
    standing: Standing
    text: str
    cherry_pick: list[str]
    fix_caused: list[int]
    on_branch: list[str]
    is_branch_fixed: bool


class YoursOut(Schema):
    """What the period meant for one version, wrong-code first.

    `watched` are the bugs that the query names with `id:`, and `changed` those of them with news.
    """

    gcc: str
    affected: list[int]
    fixed: list[int]
    watched: list[int]
    changed: list[int]
    bugs: list[YourBugOut]


class DigestOut(ReportOut):
    """One digest. `bugs` describes each bug of the lists, and `news` those that had events.

    `week` is its name, also where the `period` is a month.
    """

    week: str
    period: str
    tracker: str
    query: str
    start: datetime
    end: datetime
    coverage: Covered
    warnings: list[str]
    quiet: bool
    yours: YoursOut | None
    branches: list[BranchCountOut]
    first_seen: int
    open_p1: list[int]
    new: list[int]
    fixed: list[int]
    partly_fixed: list[int]
    closed: list[int]
    reopened: list[int]
    bisected: list[int]
    raised: list[int]
    silent: list[int]
    mass_edits: list[MassEditOut]
    bugs: list[DigestBugOut]
    news: list[NewsOut]


class IngestOut(Schema):
    week: str
    added: list[int]
    more_mail: list[int]


class UndatedDigestOut(ReportOut):
    """The digest of undated mail, in which nothing is `new`, `fixed` or `reopened`.

    The key "none" is for no value.
    """

    week: str
    tracker: str
    query: str
    archive_is_undated: bool
    undated_bugs: int
    regressions: list[int]
    by_branch: dict[str, list[int]]
    by_component: dict[str, list[int]]
    by_culprit: dict[str, list[int]]
    ingests: list[IngestOut]
    new: list[int]
    fixed: list[int]
    reopened: list[int]
    bugs: list[DigestBugOut]
    news: list[NewsOut]


def digest_out(digest: AnyDigest) -> DigestOut | UndatedDigestOut:
    return _periodic(digest) if isinstance(digest, Digest) else _undated(digest)


def branch_count_out(count: BranchCount) -> BranchCountOut:
    return BranchCountOut(
        branch=count.branch,
        open={priority: count.open[priority] for priority in PRIORITIES},
        change={priority: count.change[priority] for priority in PRIORITIES},
        unknown_priority=count.open[OTHER_PRIORITY],
        unknown_state=count.unknown_state,
    )


def fixes_out(fixes: Iterable[CommittedFix]) -> list[CommittedFixOut]:
    return [
        CommittedFixOut(revision=fix.revision.label if fix.revision else None, branch=fix.branch)
        for fix in fixes
    ]


def _periodic(digest: Digest) -> DigestOut:
    parts = {part: list(some) for part, some in digest.parts.items() if part != Part.SILENT.value}
    lines = {line.bug.key: line for some in parts.values() for line in some}
    parts[Part.SILENT] = [line for line in parts[Part.OPEN_P1] if line.is_silent]
    return DigestOut(
        week=str(digest.period),
        period=digest.period.noun,
        tracker=digest.tracker,
        query=digest.query,
        start=digest.period.start,
        end=digest.period.end,
        coverage=digest.covering.covered,
        warnings=list(filter(None, [digest.covering.lack, *digest.doubts])),
        quiet=digest.is_quiet,
        branches=[branch_count_out(count) for count in digest.counts],
        first_seen=digest.first_seen,
        ignored=[],
        yours=_yours(digest.yours) if digest.yours else None,
        **{part.name.lower(): _ids(some) for part, some in parts.items()},
        mass_edits=[
            MassEditOut(
                kind=edit.kind,
                details=list(edit.details),
                ids=sorted(digest.touched[key].number for key in edit.keys),
            )
            for edit in digest.mass_edits
        ],
        bugs=[_bug(lines[key]) for key in sorted(lines)],
        news=[_news(lines[key]) for key in sorted(lines) if lines[key].news],
    )


def _yours(yours: Yours) -> YoursOut:
    lines = {line.bug.key: line for line in (*yours.affected, *yours.fixed, *yours.watched)}
    return YoursOut(
        gcc=yours.version.label,
        affected=_ids(yours.affected),
        fixed=_ids(yours.fixed),
        watched=_ids(yours.watched),
        changed=_ids(yours.changed),
        bugs=[
            YourBugOut(
                id=line.bug.number,
                summary=hide_addresses(line.bug.title),
                kind=line.bug.kind,
                standing=outlook.standing,
                text=outlook.answer.text,
                cherry_pick=[pick.label for pick in outlook.picks],
                fix_caused=[each.number for each in outlook.answer.fix_caused],
                on_branch=[e.revision.label for e in outlook.on_branch if e.revision != Revision()],
                is_branch_fixed=outlook.is_branch_fixed,
            )
            for line in lines.values()
            if (outlook := line.outlook)
        ],
    )


def _undated(digest: UndatedDigest) -> UndatedDigestOut:
    def grouped(groups: Groups) -> dict[str, list[int]]:
        return {value: _ids(lines) for value, lines in groups.items()}

    return UndatedDigestOut(
        week=UNDATED,
        tracker=digest.tracker,
        query=digest.query,
        archive_is_undated=digest.is_all_there_is,
        undated_bugs=digest.bugs,
        regressions=_ids(digest.regressions),
        by_branch=grouped(digest.by_branch),
        by_component=grouped(digest.by_component),
        by_culprit=grouped(digest.by_culprit),
        ingests=[
            IngestOut(week=str(ingest.week), added=_ids(ingest.added), more_mail=_ids(ingest.more))
            for ingest in digest.ingests
        ],
        new=[],
        fixed=[],
        reopened=[],
        bugs=[_bug(line) for line in digest.regressions],
        news=[_news(line) for line in digest.regressions if line.fixes or line.suspected],
    )


def _ids(lines: Iterable[Line]) -> list[int]:
    return [line.bug.number for line in lines]


def _bug(line: Line) -> DigestBugOut:
    bug = line.bug
    return DigestBugOut(
        id=bug.number,
        summary=hide_addresses(bug.title),
        component=bug.component,
        status=bug.status,
        resolution=bug.resolution,
        priority=bug.priority,
        kind=bug.kind,
        assignee=disguise(bug.assignee) if bug.assignee else None,
        regression=list(bug.branches),
        caused_by=[revision.label for revision in line.culprits],
        culprit_authors=[hide_addresses(each.author_name) for each in line.commits.values()],
    )


def _news(line: Line) -> NewsOut:
    return NewsOut(
        id=line.bug.number,
        suspected=[revision.label for revision in line.suspected] if line.suspected else None,
        fixes=fixes_out(line.fixes),
        left_marker=list(line.dropped),
    )
