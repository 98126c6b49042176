"""The regressions that were not closed at some time, counted by branch and priority."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property

from bugarchive.fold.history import unpack_branches
from bugarchive.gcc.markers import branch_order
from bugarchive.reports.past import (
    OF_TRACKER,
    PRIORITY_GROUPS,
    SpanRow,
    by_urgency,
    priority_group,
    span_rows,
    tracker_bits,
)
from bugarchive.reports.past_filter import PastFilter

NO_BRANCH = "none"
"""Stands for the branch of a marker that names none."""
ALL_BRANCHES = "all"
ALIKE = ("branches", "priority", "status")
# A bug first seen in mid-life has a span of no length. It was there before, so it is no change.
COUNTS = (
    "SUM(CASE WHEN until >= ? THEN 1 ELSE 0 END) AS now",
    "SUM(CASE WHEN since < ? OR since = until THEN 1 ELSE 0 END) AS before",
    "SUM(CASE WHEN since = until THEN 1 ELSE 0 END) AS met",
)
STANDING = f"NOT is_closed AND until >= ? AND since < ? AND {OF_TRACKER}"


@dataclass(frozen=True, slots=True)
class BranchCount:
    """One branch's open regressions and their change, by each of PRIORITY_GROUPS."""

    branch: str
    open: Mapping[str, int]
    change: Mapping[str, int]
    unknown_state: int

    @property
    def total(self) -> int:
        return sum(self.open.values())

    @property
    def total_change(self) -> int:
        return sum(self.change.values())


class OpenRegressions:
    """The regressions and P1s that were not closed at `end`, and those that were not at `start`."""

    def __init__(self, tracker: str, start: int, end: int, past_filter: PastFilter) -> None:
        self._start, self._end = start, end
        self._bits, self._filter = tracker_bits(tracker), past_filter

    @cached_property
    def _groups(self) -> list[SpanRow]:
        """The database counts those that are alike, since thousands may be open."""
        alike = self._columns(*ALIKE, *["bug_id"] * bool(self._filter.query))
        grouped = f"{STANDING} AND branches IS NOT NULL GROUP BY {', '.join(alike)}"
        times = (self._end, self._start, self._start, self._end)
        rows = span_rows((*alike, *COUNTS), grouped, *times, self._bits)
        return list(filter(self._filter.accepts, rows))

    def standing(self, priority: str | None = None) -> list[SpanRow]:
        """The spans at `end`, all or those of exactly one priority, by kind and then the newest."""
        condition, values = (
            (f"{STANDING} AND priority = ?", [priority]) if priority else (STANDING, [])
        )
        columns = self._columns("id", "bug_id", "kind", *ALIKE)
        rows = span_rows(
            columns,
            f"{condition} ORDER BY kind, bug_id DESC",
            self._end,
            self._end,
            self._bits,
            *values,
        )
        return list(filter(self._filter.accepts, rows)) if self._filter.query else rows

    def _columns(self, *wanted: str) -> tuple[str, ...]:
        return (*wanted, *sorted(self._filter.columns.difference(wanted)))

    def counts(self) -> list[BranchCount]:
        """A count for each branch, the newest first. ALL_BRANCHES, the last, has each bug once."""
        now, before = _tally(self._groups, "now"), _tally(self._groups, "before")
        named = (now.keys() | before.keys()) - {NO_BRANCH, ALL_BRANCHES}
        branches = sorted(named, key=branch_order, reverse=True)
        branches += [b for b in (NO_BRANCH, ALL_BRANCHES) if b in now or b in before]
        return [
            BranchCount(
                branch,
                open={group: now[branch][group] for group in PRIORITY_GROUPS},
                change={g: now[branch][g] - before[branch][g] for g in PRIORITY_GROUPS},
                unknown_state=now[branch][None],
            )
            for branch in branches
        ]

    def counted(self, branch: str, priority: str | None, *, is_known: bool) -> list[SpanRow]:
        """The bugs behind one count. With no `priority`, behind a total."""
        return by_urgency(
            row
            for row in self.standing()
            if bool(row.status) == is_known
            and priority in (None, priority_group(row.priority))
            and branch in counted_under(row.branches)
        )

    def first_seen_open(self) -> int:
        return sum(group.met for group in self._groups if group.status)


def counted_under(packed_branches: str | None) -> tuple[str, ...]:
    """The rows of the branch table in which a bug with this marker counts."""
    if packed_branches is None:
        return ()
    return (*(unpack_branches(packed_branches) or [NO_BRANCH]), ALL_BRANCHES)


def _tally(groups: Iterable[SpanRow], when: str) -> defaultdict[str, Counter[str | None]]:
    """Bugs of unknown state are counted under None."""
    tally: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    for group in groups:
        if count := getattr(group, when):
            priority = priority_group(group.priority) if group.status else None
            for branch in counted_under(group.branches):
                tally[branch][priority] += count
    return tally
