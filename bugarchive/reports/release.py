"""The state of one release branch, today or at the end of any day."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from enum import StrEnum

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from bugarchive.archive.models import Event, Span
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.queries.repository_commits import in_chunks
from bugarchive.archive.storage import fixed_sql
from bugarchive.errors import UserError
from bugarchive.fold.history import FOREVER, PRESENT
from bugarchive.fold.scripted_edits import previous_branch
from bugarchive.gcc.markers import branch_of_version, branch_order, find_marker
from bugarchive.gcc.priorities import PRIORITIES, SERIOUS_PRIORITIES
from bugarchive.reports.known_values import check_value
from bugarchive.reports.open_regressions import BranchCount, OpenRegressions
from bugarchive.reports.past import (
    OTHER_PRIORITY,
    PRIORITY_GROUPS,
    MailDates,
    SpanRow,
    mail_dates,
    not_closed,
    priority_group,
    read_priority,
    span_rows,
    stands_at,
    stood_before,
)
from bugarchive.reports.past_filter import PastFilter
from bugarchive.reports.weeks import ONE_WEEK, end_of, moment_of, second_of

BRANCH_NAME = re.compile(r"[0-9.]{1,5}|trunk")
UNKNOWN_COMPONENT = "unknown"
CHART_STEPS = 156
# Trunk gets about this many commits in its first day or two under a new number.
FIRST_COMMITS = 100
COLUMNS = ("id", "bug_id", "branches", "priority", "status", "kind", "component", "milestone")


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
    members: Mapping[Subset, Sequence[SpanRow]]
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
    since, end = _last_report(since, day, mail), _end(day)
    # Undated mail is in today's counts, but in no change and no chart.
    dated_end = min(end, PRESENT)
    spans = not_closed(tracker).filter(_narrowed_to(component, priority))
    marked = spans.filter(_naming(branch))
    # One pass over the index serves the chart, the change and the branch's birth.
    ever: list[SpanRow] = list(
        marked.values_list("id", "since", "until", "priority", "status", named=True)
    )
    past = [row for row in ever if row.since < PRESENT and row.status]
    standing = marked.filter(since__lt=end, until__gte=end)
    born = _birth(branch, tracker, dated_end, None if component or priority else ever)
    later = [row.id for row in past if end <= row.since == row.until] if born else []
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
            **_subsets(branch, list(standing.values_list(*COLUMNS, "is_inherited", named=True))),
            Subset.PRESUMED: _presumed(branch, spans, born, end) if born else [],
            Subset.NOT_YET_SEEN: [
                row
                for some in in_chunks(later)
                for row in span_rows(COLUMNS, "id IN ?", list(some))
            ],
        },
        change=_change(past, second_of(end_of(since)), dated_end),
        history=_history(past, min(day or date.max, mail.last.date())) if mail else [],
    )


@until_archive_changes
def branch_counts(tracker: str, day: date | None) -> list[BranchCount]:
    """The branches that have regressions which are not known to be closed."""
    return regressions_on(tracker, day).counts()


def regressions_on(tracker: str, day: date | None) -> OpenRegressions:
    return OpenRegressions(tracker, _end(day), _end(day), PastFilter(""))


def _check_branch(branch: str) -> None:
    marker = find_marker(f"[{branch} Regression]") if BRANCH_NAME.fullmatch(branch) else None
    if not marker or marker.branches != (branch,):
        raise NotFound(f"{branch[:40]!r} is not a branch: write one such as 16 or 4.9")


def _last_report(since: date | None, day: date | None, mail: MailDates | None) -> date:
    last_day = day or timezone.now().date()
    if since and since >= last_day:
        raise UserError(f"the last report's date must be before {last_day}")
    # After the archive's last mail nothing changes.
    return since or min(last_day, mail.last.date() if mail else last_day) - ONE_WEEK


def _naming(branch: str) -> Q:
    return Q(branches__contains=f"/{branch}/")


def _narrowed_to(component: str | None, priority: str | None) -> Q:
    narrowed = Q()
    if component:
        narrowed &= Q(component__iexact=None if component == UNKNOWN_COMPONENT else component)
    if priority:
        is_other = priority == OTHER_PRIORITY
        narrowed &= ~Q(priority__in=PRIORITIES) if is_other else Q(priority=priority)
    return narrowed


def _end(day: date | None) -> int:
    return second_of(end_of(day)) if day else FOREVER


def _by_priority(rows: Sequence[SpanRow]) -> dict[str, int]:
    counts = Counter(priority_group(row.priority) for row in rows)
    return {group: counts[group] for group in PRIORITY_GROUPS}


def _subsets(branch: str, rows: list[SpanRow]) -> dict[Subset, list[SpanRow]]:
    open_rows = [row for row in rows if row.status]
    weighty = [row for row in open_rows if row.priority in SERIOUS_PRIORITIES]
    due = {row.milestone for row in weighty if _is_due_by(row.milestone, branch)}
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


def _birth(branch: str, tracker: str, end: int, marked: list[SpanRow] | None) -> int | None:
    """The first marker that names the branch, or an earlier word of one of its first commits.

    `marked` are all the spans that name it, where the caller has them.
    """
    names = [f"r{branch}-{number}" for number in range(FIRST_COMMITS)]
    first = "SELECT date FROM archive_mention WHERE name IN ? AND date IS NOT NULL"
    commit = fixed_sql.value(f"{first} ORDER BY date LIMIT 1", names)
    if marked is None:
        marked = list(not_closed(tracker).filter(_naming(branch)).values_list("since", named=True))
    marker = min((row.since for row in marked), default=None)
    signs = (marker, commit and second_of(fixed_sql.aware(commit)))
    return min((sign for sign in signs if sign and sign < end), default=None)


def _presumed(branch: str, spans: QuerySet[Span], born: int, end: int) -> list[SpanRow]:
    """Any later mail would have shown the new marker in its subject."""
    if not (trunk := previous_branch(branch)):
        return []
    mail_since = Event.objects.filter(bug=OuterRef("bug"), date__gte=born, date__lt=end)
    marked = spans.filter(
        ~Exists(mail_since), branches__endswith=f"/{trunk}/", since__lt=born, until__gte=end
    )
    return [row for row in marked.values_list(*COLUMNS, named=True) if row.status]


def _change(past: Sequence[SpanRow], start: int, end: int) -> dict[str, int]:
    now = _by_priority([row for row in past if stands_at(row, end)])
    before = _by_priority([row for row in past if stood_before(row, start, end)])
    return {group: now[group] - before[group] for group in now}


def _history(past: Sequence[SpanRow], last_day: date) -> list[Sample]:
    """Counts at the ends of evenly spaced days, so that each is what that day's page shows."""
    first_day = moment_of(min(row.since for row in past)).date() if past else date.max
    if first_day > last_day:
        return []
    edges: dict[str, tuple[list[int], list[int]]] = {group: ([], []) for group in PRIORITY_GROUPS}
    for row in past:
        starts, ends = edges[priority_group(row.priority)]
        starts.append(row.since)
        ends.append(row.until)
    for starts, ends in edges.values():
        starts.sort()
        ends.sort()
    met_in_mid_life = sorted(row.since for row in past if row.since == row.until)
    length = (last_day - first_day).days
    days = {first_day + timedelta(length * step // CHART_STEPS) for step in range(CHART_STEPS + 1)}
    return [
        Sample(
            moment_of(end - 1),
            {g: bisect_left(s, end) - bisect_left(e, end) for g, (s, e) in edges.items()},
            not_yet_seen=len(met_in_mid_life) - bisect_left(met_in_mid_life, end),
        )
        for end in sorted(map(_end, days))
    ]
