"""Read bugs as they stood. "At" a second means after all mail dated before it."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from django.db.models import F, QuerySet
from django.db.models.lookups import Exact
from msgspec import Struct

from bugarchive.archive.keys import NUMBER_BITS, bug_key, number_of
from bugarchive.archive.models import Bug, Span
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.repository_commits import in_chunks
from bugarchive.archive.storage import fixed_sql
from bugarchive.errors import UserError
from bugarchive.fold.history import SpanFact, unpack_branches
from bugarchive.gcc.priorities import KIND_NAMES, PRIORITIES, kind_rank

OTHER_PRIORITY = "other"
"""Unknown, or on another tracker's scale."""
PRIORITY_GROUPS = (*PRIORITIES, OTHER_PRIORITY)

OF_TRACKER = f"(bug_id >> {NUMBER_BITS}) = ?"
"""`of_tracker` in SQL."""
BUG_OF_TRACKER = f'("key" >> {NUMBER_BITS}) = ?'

SpanRow = Any
"""A named tuple of those columns of Span that were asked for."""
ALL_COLUMNS = ("id", "bug_id", *SpanFact._fields)


class BugState(Struct, frozen=True):
    """A bug as it stood at some time. `culprits` are labels, as its own mail spelled them."""

    key: int
    tracker: str
    number: int
    title: str
    status: str | None
    resolution: str | None
    is_open: bool | None
    priority: str | None
    component: str | None
    assignee: str | None
    kind: str | None
    is_regression: bool
    branches: tuple[str, ...]
    culprits: tuple[str, ...]
    lacks_comments: bool

    @property
    def urgency(self) -> tuple[str, int, int]:
        """A sort key: by priority, then by kind, then the newest first."""
        return priority_group(self.priority), KIND_NAMES.index(self.kind), -self.number


@dataclass(frozen=True, slots=True)
class MailDates:
    """The dates of a tracker's first and last mail in the archive."""

    first: datetime
    last: datetime


def priority_group(priority: str | None) -> str:
    return priority if priority in PRIORITIES else OTHER_PRIORITY


def read_priority(typed: str | None) -> str | None:
    """The one of PRIORITY_GROUPS that a user named, or None if they named none."""
    priority = next((each for each in PRIORITY_GROUPS if each.lower() == str(typed).lower()), None)
    if typed and not priority:
        raise UserError(f"the priority must be one of P1 to P5, or {OTHER_PRIORITY}")
    return priority


def of_tracker(tracker: str, column: str = "bug_id") -> "Exact[int]":
    """The condition that the key in `column` is of this tracker.

    It is not a range of keys, which would lure SQLite away from the index that orders by time.
    """
    return Exact(F(column).bitrightshift(NUMBER_BITS), tracker_bits(tracker))


def not_closed(tracker: str) -> QuerySet[Span]:
    """The tracker's spans in which a bug was open or of unknown state."""
    return Span.objects.filter(of_tracker(tracker), is_closed=False)


def tracker_bits(tracker: str) -> int:
    """The value for OF_TRACKER."""
    return bug_key(tracker, 0) >> NUMBER_BITS


def span_rows(columns: tuple[str, ...], condition: str, *values: object) -> list[SpanRow]:
    return fixed_sql.named_rows("archive_span", columns, condition, *values)


def stands_at(row: SpanRow, second: int) -> bool:
    """Whether a span is its bug's state after all mail dated before `second`."""
    return bool(row.since < second <= row.until)


def state_of(row: SpanRow, tracker: str) -> BugState:
    number = number_of(row.bug_id)
    return BugState(
        key=row.bug_id,
        tracker=tracker,
        number=number,
        title=" ".join(row.title.split()) or f"Bug {number}",
        status=row.status,
        resolution=row.resolution,
        is_open=not row.is_closed if row.status else None,
        priority=row.priority,
        component=row.component,
        assignee=row.assignee,
        kind=KIND_NAMES[row.kind],
        is_regression=row.branches is not None,
        branches=unpack_branches(row.branches),
        culprits=tuple(row.culprits.split()),
        lacks_comments=row.lacks_comments,
    )


def present_state(bug: Bug) -> BugState:
    """A bug as it is now, for one that has no spans. Its culprits are left out."""
    return BugState(
        key=bug.key,
        tracker=bug.tracker,
        number=bug.number,
        title=" ".join(bug.title.split()) or f"Bug {bug.number}",
        status=bug.status,
        resolution=bug.resolution,
        is_open=bug.is_open,
        priority=bug.priority,
        component=bug.component,
        assignee=bug.assignee,
        kind=KIND_NAMES[kind_rank(bug.keywords, bug.title)],
        is_regression=bug.is_regression,
        branches=tuple(bug.branches),
        culprits=(),
        lacks_comments=True,
    )


def states_of(rows: Iterable[SpanRow], tracker: str) -> list[BugState]:
    """The whole states of rows that hold only some columns, in the same order."""
    ids = [row.id for row in rows]
    found = (
        row for some in in_chunks(ids) for row in span_rows(ALL_COLUMNS, "id IN ?", list(some))
    )
    states = {row.id: state_of(row, tracker) for row in found}
    # An ingest may have replaced a bug's rows in between.
    return [states[pk] for pk in ids if pk in states]


def by_urgency(rows: Iterable[SpanRow]) -> list[SpanRow]:
    return sorted(rows, key=lambda row: (priority_group(row.priority), row.kind, -row.bug_id))


@until_archive_changes
def mail_dates(tracker: str) -> MailDates | None:
    """When the tracker's mail begins and ends, or None if none of it has a date."""
    first, last = (
        fixed_sql.value(
            f"""SELECT {column} FROM archive_bug WHERE {column} IS NOT NULL AND {BUG_OF_TRACKER}
            ORDER BY {column} {order} LIMIT 1""",
            tracker_bits(tracker),
        )
        for column, order in (("first_mail", "ASC"), ("changed", "DESC"))
    )
    return MailDates(fixed_sql.aware(first), fixed_sql.aware(last)) if first and last else None
