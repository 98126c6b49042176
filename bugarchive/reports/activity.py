"""Tell work on a bug from mass edits: chores by what they change, the rest by their number."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime

from django.db.models import Exists, Max, OuterRef, QuerySet

from bugarchive.archive.models import Event
from bugarchive.fold.news import News
from bugarchive.gcc.markers import branch_order
from bugarchive.reports.weeks import moment_of

# So many bugs with the same edit from one person on one day.
SMALLEST_BURST = 10
BURST = "burst"
RENAMED_UNSEEN = "renamed-unseen"


@dataclass(frozen=True, slots=True)
class MassEdit:
    """One kind of edit that was made to many bugs at once, with the keys of those bugs.

    `kind` is a ScriptedEditKind, BURST or RENAMED_UNSEEN. `details` are those of its events.
    """

    kind: str
    details: tuple[str, ...]
    keys: frozenset[int]


def mass_edits(events: Sequence[Event], wanted: set[int]) -> list[MassEdit]:
    """The mass edits that touch the `wanted` bugs, the largest first.

    `events` must be those of whole days, since a burst is counted by the day.
    """
    sizes = Counter(event.edit for event in events if event.edit is not None)
    by_kind: dict[str, list[tuple[int, str]]] = defaultdict(list)
    for event in events:
        if event.bug_id not in wanted:
            continue
        if event.news & News.RENAMED_UNSEEN.value:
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
    events = _activity().filter(date__gte=start, date__lt=end)
    return set(events.values_list("bug", flat=True))


def last_activity(keys: Iterable[int], before: int) -> dict[int, datetime]:
    """When each bug last had more than a mass edit. A bug that never had is left out."""
    events = _activity().filter(bug__in=list(keys), date__lt=before)
    latest = events.values_list("bug").annotate(last=Max("date"))
    return {key: moment_of(second) for key, second in latest}


def _activity() -> QuerySet[Event]:
    in_burst = Exists(Event.objects.filter(edit=OuterRef("edit"))[SMALLEST_BURST - 1 :])
    return Event.objects.filter(~in_burst, is_activity=True)


def _in_order(details: Iterable[str]) -> tuple[str, ...]:
    return tuple(sorted(set(details) - {""}, key=lambda detail: (branch_order(detail), detail)))
