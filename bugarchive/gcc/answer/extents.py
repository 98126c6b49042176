"""An exposure as stretches of one line through all steps of all series, to filter by."""

from collections import defaultdict
from collections.abc import Iterator
from enum import IntEnum
from itertools import groupby, pairwise
from typing import NamedTuple

from bugarchive.gcc.answer.exposure import Condition, Exposure
from bugarchive.gcc.answer.testimony import Said
from bugarchive.gcc.versions.calendar import NEVER
from bugarchive.gcc.versions.points import Point
from bugarchive.gcc.versions.series import (
    BEFORE_FIRST_RELEASE,
    FIRST_RELEASE,
    LAST_SERIES,
    LAST_STEP,
    ON_TRUNK,
    is_release,
)

STEPS = LAST_STEP + 1
END = (LAST_SERIES + 1) * STEPS


class ExtentKind(IntEnum):
    """What the answer is throughout an extent."""

    AFFECTED = 1
    FIXED = 2
    PREDATES = 3
    BY_DATE = 4
    """Unknown for the step as a whole, though a snapshot's date may decide."""


KINDS = {
    Condition.AFFECTED: ExtentKind.AFFECTED,
    Condition.FIXED: ExtentKind.FIXED,
    Condition.PREDATES: ExtentKind.PREDATES,
}


class Extent(NamedTuple):
    """The positions from `start` up to, but without, `end`."""

    kind: ExtentKind
    start: int
    end: int


def position_of(series: int, step: int) -> int:
    return series * STEPS + step


def extents_of(exposure: Exposure) -> list[Extent]:
    """In order. What lies between them is unknown."""
    kinds = list(_kinds(exposure))
    starts = [next(run) for _, run in groupby(kinds, key=lambda each: each[1])]
    return [
        Extent(kind, start, end)
        for (start, kind), (end, _) in pairwise([*starts, (END, None)])
        if kind is not None
    ]


def _kinds(exposure: Exposure) -> Iterator[tuple[int, ExtentKind | None]]:
    """The rule is asked only where some evidence lets its ruling change."""
    turns, touched = _turns(exposure)

    def kind_at(series: int, step: int) -> ExtentKind | None:
        by_date = ExtentKind.BY_DATE if (series, step) in touched else None
        return KINDS.get(exposure.at_step(series, step).condition, by_date)

    firsts = sorted({0, *turns, *(series + 1 for series in turns)} - {LAST_SERIES + 1})
    for first, following in pairwise([*firsts, LAST_SERIES + 1]):
        steps = sorted({ON_TRUNK, BEFORE_FIRST_RELEASE, *turns.get(first, ())})
        kinds = [(step, kind_at(first, step)) for step in steps if step <= LAST_STEP]
        is_even = len({kind for _, kind in kinds}) == 1
        for series in range(first, first + 1 if is_even else following):
            yield from ((position_of(series, step), kind) for step, kind in kinds)


def _turns(exposure: Exposure) -> tuple[dict[int, set[int]], set[tuple[int, int]]]:
    turns: dict[int, set[int]] = defaultdict(set)
    touched: set[tuple[int, int]] = set()
    for point in set(_points(exposure)):
        is_timed = point.latest != NEVER and point.high > point.low
        within = range(point.low, point.high + 1) if is_timed else (point.low, point.high)
        for series in {min(each, LAST_SERIES) for each in (point.series, point.last_series)}:
            turns[series].update(within, (point.low + 1, point.high + 1, FIRST_RELEASE))
            touched.update((series, step) for step in within if not is_release(step))
    turns.setdefault(min(exposure.ending.unmarked_from, LAST_SERIES), set())
    return turns, touched


def _points(exposure: Exposure) -> Iterator[Point]:
    record, ending, testimony = exposure.record, exposure.ending, exposure.testimony
    sightings = (*record.failing, *record.working, *record.marked, *record.sightings(Said.BEGAN))
    yield from (sighting.point for sighting in sightings)
    yield from (Point(series, series, ON_TRUNK, ON_TRUNK) for series in record.ever_marked)
    for end in filter(None, (*ending.told, ending.doubtful_milestone)):
        yield from (end.point, end.on_trunk)
    for patch in (*testimony.fixes, *testimony.culprits):
        yield from (landing.point for landing in patch.landings if landing.point)
