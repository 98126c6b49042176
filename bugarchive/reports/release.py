"""The state of one release branch, today or at the end of any day."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime
from enum import StrEnum
from itertools import starmap
from operator import attrgetter

from django.utils import timezone
from msgspec import Struct

from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.chart_days import COUNTED, DayCounts, chart_days, count_by_day
from bugarchive.archive.storage.stored_reports import stored_report
from bugarchive.errors import UserError
from bugarchive.fold.history import FOREVER, PRESENT
from bugarchive.fold.scripted_edits import previous_branch
from bugarchive.gcc.markers import branch_of_version, branch_order, find_marker
from bugarchive.gcc.priorities import SERIOUS_PRIORITIES
from bugarchive.gcc.versions.calendar import DAY
from bugarchive.reports.known_values import check_value
from bugarchive.reports.open_regressions import BranchCount, OpenRegressions
from bugarchive.reports.past import (
    OF_TRACKER,
    PRIORITY_GROUPS,
    MailDates,
    SpanRow,
    mail_dates,
    priority_group,
    read_priority,
    span_rows,
    tracker_bits,
)
from bugarchive.reports.past_filter import PastFilter
from bugarchive.reports.weeks import ONE_WEEK, end_of, moment_of, second_of

BRANCH_NAME = re.compile(r"[0-9.]{1,5}|trunk")
UNKNOWN_COMPONENT = "unknown"
CHART_STEPS = 156
# Trunk gets about this many commits in its first day or two under a new number.
FIRST_COMMITS = 100
UNCLOSED_UNTIL = f"NOT is_closed AND until >= ? AND {OF_TRACKER} AND branches LIKE ?"
STANDING_OR_UNSEEN = f"{UNCLOSED_UNTIL} AND (since < ? OR since = until)"
# "+ 0" keeps the database from the indexes of times, which would read every bug's rows.
# Any later mail would have shown the new marker in its subject.
SILENT_SINCE = f"""{UNCLOSED_UNTIL} AND status IS NOT NULL AND since + 0 < ? AND NOT EXISTS (
    SELECT 1 FROM archive_event
    WHERE bug_id = archive_span.bug_id AND date + 0 >= ? AND date + 0 < ?)"""
FIRST_MARKER = f"""SELECT MIN(since) FROM archive_span
    WHERE NOT is_closed AND since >= ? AND since < ? AND {OF_TRACKER} AND branches LIKE ?"""


class Subset(StrEnum):
    """A set of a branch's regressions that its page counts, by its name in an address."""

    OPEN = "open"
    P1_TO_P3 = "p1-p3"
    SERIOUS = "serious"
    NO_MILESTONE = "no-milestone"
    NEW = "new"
    PRESUMED = "presumed"
    UNKNOWN_STATE = "unknown-state"
    NOT_YET_SEEN = "not-yet-seen"


class MarkedSpan(Struct, frozen=True, array_like=True, gc=False):
    """Those columns of a regression's Span that a release is counted by."""

    id: int
    bug_id: int
    since: int
    branches: str
    priority: str | None
    status: str | None
    kind: int
    component: str | None
    milestone: str | None
    is_inherited: int


@dataclass(frozen=True, slots=True)
class Sample:
    """One point of a branch's chart: its figures in the last second of a day."""

    moment: datetime
    open: Mapping[str, int]
    not_yet_seen: int


@dataclass(frozen=True, slots=True)
class Release:
    """A branch's regressions at the end of `day`, or today where that is None.

    `change` is since the end of the day `since`. `born` is the first sign of the branch's number in
    the mail. With a `component` or a `priority`, every figure is of those bugs alone.
    """

    branch: str
    tracker: str
    day: date | None
    since: date
    component: str | None
    priority: str | None
    mail: MailDates | None
    born: datetime | None
    members: Mapping[Subset, Sequence[MarkedSpan]]
    change: Mapping[str, int]
    history: Sequence[Sample]

    def counts(self, subset: Subset = Subset.OPEN) -> dict[str, int]:
        return _by_priority(self.members[subset])

    def by_component(self, subset: Subset = Subset.OPEN) -> dict[str, dict[str, int]]:
        """A subset's counts by component and priority, the largest component first."""
        groups = defaultdict(list)
        for row in self.members[subset]:
            groups[row.component or UNKNOWN_COMPONENT].append(row)
        order = sorted(groups, key=lambda component: (-len(groups[component]), component))
        return {component: _by_priority(groups[component]) for component in order}


def release_status(
    branch: str,
    tracker: str,
    day: date | None = None,
    since: date | None = None,
    *,
    component: str | None = None,
    priority: str | None = None,
) -> Release:
    """A branch today or on a past day, with its change since the last report's day."""
    _check_branch(branch)
    if component:
        check_value("component", component.lower())
    mail, priority = mail_dates(tracker), read_priority(priority)
    since = _last_report(since, day, mail)
    is_whole = not (day or component or priority)
    stored = stored_report(stored_name(branch, tracker, since), Release) if is_whole else None
    return stored or _count(branch, tracker, day, since, component, priority)


def stored_name(branch: str, tracker: str, since: date) -> str:
    """What today's state of a whole branch is stored under."""
    return f"release {branch} {tracker} {since}"


def _count(
    branch: str,
    tracker: str,
    day: date | None,
    since: date,
    component: str | None,
    priority: str | None,
) -> Release:
    mail, end = mail_dates(tracker), _end(day)
    # Undated mail is in today's counts, but in no change and no chart.
    dated_end = min(end, PRESENT)
    is_kept = _narrowing(component, priority)
    days = chart_days(tracker_bits(tracker), branch)
    born = _birth(branch, tracker, dated_end, days)
    if component:
        days = _days_of_component(branch, tracker, component)
    days = [d for d in days if d.is_open and priority in (None, priority_group(d.priority))]
    marked = _marked_spans(STANDING_OR_UNSEEN, end, tracker_bits(tracker), _naming(branch), end)
    marked = list(filter(is_kept, marked))
    presumed = _presumed(branch, tracker, born, end) if born else []
    return Release(
        branch=branch,
        tracker=tracker,
        day=day,
        since=since,
        component=component,
        priority=priority,
        mail=mail,
        born=moment_of(born) if born else None,
        members={
            **_subsets(branch, [row for row in marked if row.since < end]),
            Subset.PRESUMED: list(filter(is_kept, presumed)),
            Subset.NOT_YET_SEEN: [r for r in marked if born and r.since >= end and r.status],
        },
        change=_change(days, second_of(end_of(since)), dated_end),
        history=_history(days, min(day or date.max, mail.last.date())) if mail else [],
    )


@until_archive_changes
def branch_counts(tracker: str, day: date | None) -> list[BranchCount]:
    """The branches that have regressions which are not known to be closed."""
    return regressions_on(tracker, day).counts()


def regressions_on(tracker: str, day: date | None) -> OpenRegressions:
    return OpenRegressions(tracker, _end(day), _end(day), PastFilter(""))


def is_branch(name: str) -> bool:
    marker = find_marker(f"[{name} Regression]") if BRANCH_NAME.fullmatch(name) else None
    return marker is not None and marker.branches == (name,)


def _marked_spans(condition: str, *values: object) -> list[MarkedSpan]:
    # SQLite's and PostgreSQL's truth values would be stored differently.
    columns = ", ".join(MarkedSpan.__struct_fields__[:-1]) + ", CAST(is_inherited AS integer)"
    found = fixed_sql.rows(f"SELECT {columns} FROM archive_span WHERE {condition}", *values)
    return list(starmap(MarkedSpan, found))


def _check_branch(branch: str) -> None:
    if not is_branch(branch):
        raise NotFound(f"{branch[:40]!r} is not a branch: write one such as 16 or 4.9")


def _last_report(since: date | None, day: date | None, mail: MailDates | None) -> date:
    last_day = day or timezone.now().date()
    if since and since >= last_day:
        raise UserError(f"the last report's date must be before {last_day}")
    # After the archive's last mail nothing changes.
    return since or min(last_day, mail.last.date() if mail else last_day) - ONE_WEEK


def _naming(branch: str) -> str:
    return f"%/{branch}/%"


def _narrowing(component: str | None, priority: str | None) -> Callable[[SpanRow], bool] | None:
    """A test for `filter`, or None if every span is kept."""

    def is_kept(row: SpanRow) -> bool:
        is_of_it = (
            not component or (row.component or UNKNOWN_COMPONENT).lower() == component.lower()
        )
        return is_of_it and priority in (None, priority_group(row.priority))

    return is_kept if component or priority else None


def _days_of_component(branch: str, tracker: str, component: str) -> list[DayCounts]:
    """Only the counts of all components together are stored."""
    spans = span_rows(
        (*COUNTED, "component"), UNCLOSED_UNTIL, 0, tracker_bits(tracker), _naming(branch)
    )
    kept = filter(_narrowing(component, None), spans)
    days = count_by_day(row[: len(COUNTED)] for row in kept if row.since < PRESENT)
    return sorted(day for day in days if day.branch == branch)


def _end(day: date | None) -> int:
    return second_of(end_of(day)) if day else FOREVER


def _by_priority(rows: Sequence[MarkedSpan]) -> dict[str, int]:
    counts = dict.fromkeys(PRIORITY_GROUPS, 0)
    for priority, count in Counter(map(attrgetter("priority"), rows)).items():
        counts[priority_group(priority)] += count
    return counts


def _subsets(branch: str, rows: list[MarkedSpan]) -> dict[Subset, list[MarkedSpan]]:
    open_rows = [row for row in rows if row.status]
    weighty = [row for row in open_rows if row.priority in SERIOUS_PRIORITIES]
    due = {each for each in {row.milestone for row in weighty} if _is_due_by(each, branch)}
    first = f"/{branch}/"
    return {
        Subset.OPEN: open_rows,
        Subset.P1_TO_P3: weighty,
        Subset.SERIOUS: [row for row in weighty if row.milestone in due],
        Subset.NO_MILESTONE: [row for row in weighty if not row.milestone],
        Subset.NEW: [r for r in open_rows if r.branches.startswith(first) and not r.is_inherited],
        Subset.UNKNOWN_STATE: [row for row in rows if not row.status],
    }


def _is_due_by(milestone: str | None, branch: str) -> bool:
    """GCC asks for the next release of each open branch, and retargets all open bugs to those."""
    target = branch_of_version(milestone or "")
    return target is not None and branch_order(target) <= branch_order(branch)


def _birth(branch: str, tracker: str, end: int, days: Sequence[DayCounts]) -> int | None:
    """The first marker that names the branch, or an earlier word of one of its first commits."""
    names = [f"r{branch}-{number}" for number in range(FIRST_COMMITS)]
    first = "SELECT date FROM archive_mention WHERE name IN ? AND date IS NOT NULL"
    commit = fixed_sql.value(f"{first} ORDER BY date LIMIT 1", names)
    marker = None
    if days:
        that_day = (days[0].day * DAY, (days[0].day + 1) * DAY)
        marker = fixed_sql.value(FIRST_MARKER, *that_day, tracker_bits(tracker), _naming(branch))
    signs = (marker, commit and second_of(fixed_sql.aware(commit)))
    return min((sign for sign in signs if sign and sign < end), default=None)


def _presumed(branch: str, tracker: str, born: int, end: int) -> list[MarkedSpan]:
    if not (trunk := previous_branch(branch)):
        return []
    return _marked_spans(SILENT_SINCE, end, tracker_bits(tracker), f"%/{trunk}/", born, born, end)


def _change(days: Sequence[DayCounts], start: int, end: int) -> dict[str, int]:
    """A bug first seen in mid-life between the two was there before, so it is no change."""
    change = dict.fromkeys(PRIORITY_GROUPS, 0)
    first, last = (bisect_left(days, each // DAY, key=attrgetter("day")) for each in (start, end))
    for each in days[first:last]:
        change[priority_group(each.priority)] += each.began - each.ended - each.met
    return change


def _history(days: Sequence[DayCounts], last_day: date) -> list[Sample]:
    """Counts at the ends of evenly spaced days, so that each is what that day's page shows."""
    length = _end(last_day) // DAY - 1 - days[0].day if days else -1
    if length < 0:
        return []
    standing, unseen = dict.fromkeys(PRIORITY_GROUPS, 0), sum(each.met for each in days)
    samples, waiting = [], list(reversed(days))
    for day in sorted({days[0].day + length * n // CHART_STEPS for n in range(CHART_STEPS + 1)}):
        while waiting and waiting[-1].day <= day:
            each = waiting.pop()
            standing[priority_group(each.priority)] += each.began - each.ended
            unseen -= each.met
        samples.append(Sample(moment_of((day + 1) * DAY - 1), standing.copy(), unseen))
    return samples
