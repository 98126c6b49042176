"""What a week or a month meant for one version of GCC. Any bug counts, not only a regression."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

from msgspec import structs

from bugarchive.archive.models import Bug, Commit, RepositoryCommit, Span
from bugarchive.archive.queries.answers import Assessor
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.repository_commits import in_chunks, revisions_in, stored_topology
from bugarchive.archive.queries.revision_links import links_with_originals
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.gcc.answer.exposure import Condition, Exposure
from bugarchive.gcc.priorities import KIND_NAMES
from bugarchive.gcc.topology import Topology
from bugarchive.gcc.versions import Version
from bugarchive.reports.digest.lines import Line, plain_lines
from bugarchive.reports.outlooks import Outlook, moments_in, outlook_at
from bugarchive.reports.past import ALL_COLUMNS, BugState, of_tracker, present_state, state_of
from bugarchive.reports.weeks import CalendarPeriod, second_of
from bugarchive.search.finding import matching_keys
from bugarchive.search.query import Filter, leaves, parse_query

MOST_WATCHED = 200

Change = tuple[Outlook, Outlook]
"""A bug's outlook at the start of a period and at its end."""


@dataclass(frozen=True, slots=True)
class Yours:
    """The part of a digest for one version. Each line has its `outlook` at the period's end.

    `affected` were first known to affect it, and `fixed` affect it and got a fix on its branch.
    `watched` are all that the query names by number, and `changed` those of them with news.
    """

    version: Version
    affected: tuple[Line, ...]
    fixed: tuple[Line, ...]
    watched: tuple[Line, ...]
    changed: tuple[Line, ...]

    @property
    def has_news(self) -> bool:
        return bool(self.affected or self.fixed or self.changed)


def yours_in(period: CalendarPeriod, version: Version, query: str, matched: Iterable[int]) -> Yours:
    """`matched` are the regressions that the query found as they then stood."""
    changes, assessor = dict(_changes(period, version)), Assessor(version)
    named: set[int] = set()
    if query:
        found = matching_keys(node := parse_query(query)).union(matched)
        ids = (n for n in leaves(node, negated=False) if isinstance(n, Filter) and n.field == "id")
        # A key of GCC's tracker is the bug's number.
        named = set(sorted(found & {int(n) for term in ids for n in term.values})[:MOST_WATCHED])
        changes = {key: change for key, change in changes.items() if key in found}
        changes |= {
            key: _change(e, assessor, period) for key, e in assessor.exposures(named).items()
        }
    lines = _lines(changes, period, version)
    return Yours(
        version,
        affected=tuple(line for line in lines if _is_newly_affected(*changes[line.bug.key])),
        fixed=tuple(line for line in lines if _is_newly_fixed(*changes[line.bug.key], period)),
        watched=tuple(line for line in lines if line.bug.key in named),
        changed=tuple(
            line
            for line in lines
            if line.bug.key in named and changes[line.bug.key][0] != line.outlook
        ),
    )


@until_archive_changes
def _changes(period: CalendarPeriod, version: Version) -> dict[int, Change]:
    """The bugs that are news for the version. A duplicate would only repeat its original."""
    assessor, start, end = Assessor(version), second_of(period.start), second_of(period.end)

    def is_affected(exposure: Exposure, second: int) -> bool:
        then = Exposure(exposure.testimony.before(second), exposure.calendar)
        return assessor.condition_of(then) is Condition.AFFECTED

    changes = {
        key: _change(exposure, assessor, period)
        for key, exposure in assessor.exposures(_stirred(period)).items()
        if not exposure.testimony.original
        if any(start <= second < end for second in moments_in(exposure.testimony))
        if is_affected(exposure, end) or is_affected(exposure, start)
    }
    return {
        key: change
        for key, change in changes.items()
        if _is_newly_affected(*change) or _is_newly_fixed(*change, period)
    }


@until_archive_changes
def _stirred(period: CalendarPeriod) -> list[int]:
    """The bugs that may have had mail then, and those whose culprit or fix was backported then."""
    alive = Bug.objects.filter(first_mail__lt=period.end, changed__gte=period.start)
    keys = set(alive.filter(of_tracker(GCC_TRACKER, "key")).values_list("key", flat=True))
    posted = Commit.objects.filter(date__gte=period.start, date__lt=period.end)
    # Trunk has most commits, and none of them is a backport.
    on_branches = RepositoryCommit.objects.filter(
        branch__in=(stored_topology() or Topology()).forks
    )
    pushed = on_branches.filter(date__gte=period.start, date__lt=period.end)
    links = links_with_originals(revisions_in(posted) | revisions_in(pushed))
    keys.update(posted.values_list("bug", flat=True), (link.bug_key for link in links.all))
    return sorted(keys)


def _change(exposure: Exposure, assessor: Assessor, period: CalendarPeriod) -> Change:
    start, end = second_of(period.start), second_of(period.end)
    return outlook_at(exposure, assessor, start), outlook_at(exposure, assessor, end)


def _is_newly_affected(before: Outlook, after: Outlook) -> bool:
    return bool(after.answer.affected and not before.answer.affected)


def _is_newly_fixed(before: Outlook, after: Outlook, period: CalendarPeriod) -> bool:
    """By a commit of that time or, where the archive has none, by somebody's word."""
    has_landed = any((each.time or 0) >= second_of(period.start) for each in after.on_branch)
    is_said = after.is_branch_fixed and not before.is_branch_fixed and not after.on_branch
    return bool(before.answer.affected or after.answer.affected) and (has_landed or is_said)


def _lines(changes: Mapping[int, Change], period: CalendarPeriod, version: Version) -> list[Line]:
    """Wrong-code first. The picks come with the bugs that they are now known to cause."""
    assessed = Assessor(version, period.end).assess(k for k, c in changes.items() if c[1].picks)
    outlooks = {key: after for key, (_, after) in changes.items()}
    outlooks |= {key: replace(outlooks[key], answer=each.answer) for key, each in assessed.items()}
    plain = plain_lines(_states(list(changes), period), period.end)
    lines = (structs.replace(line, outlook=outlooks[line.bug.key]) for line in plain)
    return sorted(lines, key=lambda line: (KIND_NAMES.index(line.bug.kind), line.bug.urgency))


def _states(keys: list[int], period: CalendarPeriod) -> list[BugState]:
    """As they stood at the period's end. Only regressions and P1s have a past on record."""
    end = second_of(period.end)
    states: dict[int, BugState] = {}
    for some in in_chunks(keys):
        states |= {bug.key: present_state(bug) for bug in Bug.objects.filter(key__in=some)}
        spans = Span.objects.filter(bug__in=some, since__lt=end, until__gte=end)
        rows = spans.values_list(*ALL_COLUMNS, named=True)
        states |= {row.bug_id: state_of(row, GCC_TRACKER) for row in rows}
    return list(states.values())
