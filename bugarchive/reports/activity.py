"""Tell work on a bug from mass edits: chores by what they change, the rest by their number."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bugarchive.archive.queries.repository_commits import in_chunks
from bugarchive.archive.storage import fixed_sql
from bugarchive.fold.news import EventFact, News
from bugarchive.gcc.markers import branch_order
from bugarchive.reports.past import OF_TRACKER, tracker_bits
from bugarchive.reports.weeks import moment_of

# So many bugs with the same edit from one person on one day.
SMALLEST_BURST = 10
ACTIVITY = f"""archive_event AS own WHERE is_activity AND NOT EXISTS
    (SELECT 1 FROM archive_event WHERE edit = own.edit LIMIT 1 OFFSET {SMALLEST_BURST - 1})"""
BURST = "burst"
RENAMED_UNSEEN = "renamed-unseen"

EventRow = Any
"""A named tuple of the columns of Event."""


@dataclass(frozen=True, slots=True)
class MassEdit:
    """One kind of edit that was made to many bugs at once, with the keys of those bugs.

    `kind` is a ScriptedEditKind, BURST or RENAMED_UNSEEN. `details` are those of its events.
    """

    kind: str
    details: tuple[str, ...]
    keys: frozenset[int]


def events_between(start: int, end: int, tracker: str) -> list[EventRow]:
    within = f"date >= ? AND date < ? AND {OF_TRACKER}"
    columns = ("bug_id", *EventFact._fields)
    return fixed_sql.named_rows("archive_event", columns, within, start, end, tracker_bits(tracker))


def mass_edits(events: Sequence[EventRow], wanted: set[int]) -> list[MassEdit]:
    """The mass edits that touch the `wanted` bugs, the largest first.

    `events` must be those of whole days, since a burst is counted by the day.
    """
    sizes = Counter(event.edit for event in events if event.edit is not None)
    by_kind: dict[str, list[tuple[int, str]]] = defaultdict(list)
    renamed = News.RENAMED_UNSEEN.value
    for event in events:
        if event.bug_id not in wanted:
            continue
        if event.news & renamed:
            by_kind[RENAMED_UNSEEN].append((event.bug_id, ""))
        if event.chore or (event.edit is not None and sizes[event.edit] >= SMALLEST_BURST):
            by_kind[event.chore or BURST].append((event.bug_id, event.detail))
    edits = [
        MassEdit(kind, _in_order(detail for _, detail in made), frozenset(key for key, _ in made))
        for kind, made in by_kind.items()
    ]
    return sorted(edits, key=lambda edit: (-len(edit.keys), edit.kind))


def active_between(start: int, end: int) -> set[int]:
    """The keys of the bugs that had more than a mass edit."""
    sql = f"SELECT bug_id FROM {ACTIVITY} AND date >= ? AND date < ?"
    return {key for (key,) in fixed_sql.rows(sql, start, end)}


def last_activity(keys: Iterable[int], before: int) -> dict[int, datetime]:
    """When each bug last had more than a mass edit. A bug that never had is left out."""
    sql = f"SELECT bug_id, MAX(date) FROM {ACTIVITY} AND bug_id IN ? AND date < ? GROUP BY bug_id"
    return {
        key: moment_of(second)
        for some in in_chunks(list(keys))
        for key, second in fixed_sql.rows(sql, list(some), before)
    }


def _in_order(details: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(details) - {""}, key=lambda detail: (branch_order(detail), detail)))
