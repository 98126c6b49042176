"""Each branch's regressions, counted by the day as mail comes in, for the release's chart."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import starmap

from django.db import connection
from msgspec import Struct
from msgspec.structs import astuple

from bugarchive.archive.keys import NUMBER_BITS
from bugarchive.archive.models import ChartDay
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.writing import insert
from bugarchive.fold.history import PRESENT, unpack_branches
from bugarchive.gcc.versions.calendar import DAY

Counted = tuple[int, str, str | None, str | None, int, int]
"""The columns of a span that are counted."""

COUNTED = ("bug_id", "branches", "priority", "status", "since", "until")
SPANS = f"""SELECT {", ".join(COUNTED)} FROM archive_span
    WHERE NOT is_closed AND branches IS NOT NULL AND since < {PRESENT}"""
IDENTITY = ("tracker_bits", "branch", "day", "priority", "is_open")
ADDING = f"ON CONFLICT ({', '.join(IDENTITY)}) DO UPDATE SET " + ", ".join(
    f"{count} = archive_chartday.{count} + excluded.{count}" for count in ("began", "ended", "met")
)
DROP_IF_EMPTY = "DELETE FROM archive_chartday WHERE began = 0 AND ended = 0 AND " + " AND ".join(
    f"{column} = %s" for column in IDENTITY
)


class DayCounts(Struct, frozen=True, order=True):
    """One row of ChartDay, which explains the fields."""

    tracker_bits: int
    branch: str
    day: int
    priority: str
    is_open: bool
    began: int
    ended: int
    met: int


def count_by_day(spans: Iterable[Counted], less: Iterable[Counted] = ()) -> list[DayCounts]:
    """What some dated spans add to each day, where others are taken away."""
    days: dict[tuple[int, str, int, str, bool], list[int]] = defaultdict(lambda: [0, 0, 0])
    for sign, some in ((1, spans), (-1, less)):
        for key, branches, priority, status, since, until in some:
            for branch in unpack_branches(branches):
                line = (priority or "", bool(status))
                first = days[key >> NUMBER_BITS, branch, since // DAY, *line]
                first[0] += sign
                first[2] += sign * (since == until)
                if until < PRESENT:
                    days[key >> NUMBER_BITS, branch, until // DAY, *line][1] += sign
    return [DayCounts(*day, *counts) for day, counts in days.items() if any(counts)]


def chart_days(tracker_bits: int, branch: str) -> list[DayCounts]:
    """In the order of the days."""
    sql = f"""SELECT {", ".join(DayCounts.__struct_fields__)} FROM archive_chartday
        WHERE tracker_bits = ? AND branch = ? ORDER BY day"""
    return list(starmap(DayCounts, fixed_sql.rows(sql, tracker_bits, branch)))


@contextmanager
def keeping_count(keys: Sequence[int]) -> Iterator[None]:
    """Around the replacing of some bugs' rows, inside `writing()`."""
    of_these = f"{SPANS} AND bug_id IN ?"
    before = fixed_sql.rows(of_these, list(keys))
    yield
    changes = count_by_day(fixed_sql.rows(of_these, list(keys)), less=before)
    insert(ChartDay, list(map(astuple, changes)), on_conflict=ADDING)
    if lessened := [astuple(e)[: len(IDENTITY)] for e in changes if e.began < 0 or e.ended < 0]:
        with connection.cursor() as cursor:
            cursor.executemany(DROP_IF_EMPTY, lessened)


def count_afresh() -> None:
    """From all the spans. Call it inside a transaction."""
    ChartDay.objects.all().delete()
    insert(ChartDay, list(map(astuple, count_by_day(fixed_sql.rows(SPANS)))))
