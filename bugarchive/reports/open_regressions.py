"""The regressions that were not closed at some time, counted by branch and priority."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from operator import attrgetter

from bugarchive.fold.history import unpack_branches
from bugarchive.gcc.markers import branch_order
from bugarchive.reports.past import (
    OF_TRACKER,
    PRIORITY_GROUPS,
    SpanRow,
    by_urgency,
    priority_group,
    span_rows,
    stands_at,
    stood_before,
    tracker_bits,
)
from bugarchive.reports.past_filter import PastFilter

NO_BRANCH = "none"
"""Stands for the branch of a marker that names none."""
ALL_BRANCHES = "all"
COLUMNS = ("id", "bug_id", "since", "until", "branches", "priority", "status", "kind")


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
        standing = f"NOT is_closed AND until >= ? AND since < ? AND {OF_TRACKER}"
        columns = (*COLUMNS, *sorted(past_filter.columns.difference(COLUMNS)))
        rows = span_rows(columns, standing, start, end, tracker_bits(tracker))
        rows = list(filter(past_filter.accepts, rows)) if past_filter.query else rows
        self.now = [row for row in rows if stands_at(row, end)]
        self.before = [row for row in rows if stood_before(row, start, end)]

    def counts(self) -> list[BranchCount]:
        """A count for each branch, the newest first. ALL_BRANCHES, the last, has each bug once."""
        now, before = _tally(self.now), _tally(self.before)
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
            for row in self.now
            if bool(row.status) == is_known
            and priority in (None, priority_group(row.priority))
            and branch in counted_under(row.branches)
        )

    def first_seen_open(self) -> int:
        return sum(row.since == row.until for row in self.before if row.branches and row.status)


def counted_under(packed_branches: str | None) -> tuple[str, ...]:
    """The rows of the branch table in which a bug with this marker counts."""
    if packed_branches is None:
        return ()
    return (*(unpack_branches(packed_branches) or [NO_BRANCH]), ALL_BRANCHES)


def _tally(rows: Iterable[SpanRow]) -> defaultdict[str, Counter[str | None]]:
    """Bugs of unknown state are counted under None."""
    tally: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
    alike = Counter(map(attrgetter("branches", "priority", "status"), rows))
    for (branches, priority, status), count in alike.items():
        for branch in counted_under(branches):
            tally[branch][priority_group(priority) if status else None] += count
    return tally
