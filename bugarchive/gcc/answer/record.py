"""A bug's statements sorted by what they say, each with the point that it speaks of."""

from collections import defaultdict
from enum import Enum, auto
from functools import lru_cache

from msgspec import Struct

from bugarchive.gcc.answer.testimony import Landing, Medium, Said, Statement, Testimony
from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.versions import Version, read_version
from bugarchive.gcc.versions.calendar import NEVER, Calendar, Window
from bugarchive.gcc.versions.points import (
    Point,
    contains,
    points_of,
    series_during,
    trunk_during,
)
from bugarchive.gcc.versions.series import ORDINALS

LEAVING = (Said.UNMARKED, Said.OLDEST_UNMARKED, Said.CLOSED_OUT)


class Ground(Enum):
    """Why something is held of a version. `wording` has a sentence for each."""

    RUN = auto()
    LATER_RUN = auto()
    CULPRIT = auto()
    WORDS = auto()
    MARKER = auto()
    CULPRIT_BACKPORT = auto()
    NEEDED_BACKPORT = auto()
    LATER_FIX = auto()
    FIX = auto()
    CONFIRMED = auto()
    UNCONFIRMED = auto()
    DENIED = auto()
    UNFINISHED = auto()
    REVERTED = auto()
    NO_BACKPORT = auto()
    NOT_MARKED = auto()
    STATUS = auto()
    SILENCE = auto()


class Premise(Struct, frozen=True):
    """A statement or a commit that speaks for a conclusion, and how."""

    ground: Ground
    source: Statement | Landing | None = None


class Conclusion(Struct, frozen=True):
    """Yes, no or unknown, with the reasons."""

    holds: bool | None
    premises: tuple[Premise, ...] = ()


def conclude(holds: bool | None, ground: Ground, source: Statement | Landing | None) -> Conclusion:
    return Conclusion(holds, (Premise(ground, source),))


class Sighting(Struct, frozen=True):
    """A statement about one point. `is_whole_series` where it names a series and no release."""

    point: Point
    statement: Statement
    is_whole_series: bool = False


class BugRecord:
    """The statements that stand, by kind. Each list is in the thread's order."""

    def __init__(self, testimony: Testimony, calendar: Calendar) -> None:
        self.testimony = testimony
        self.calendar = calendar
        self.said: dict[Said, list[Statement]] = defaultdict(list)
        # A bug that is reopened for a backport was still closed because its fix worked.
        self.closures: list[Statement] = []
        for statement in testimony.statements:
            if statement.withdrawn is None:
                self.said[statement.said].append(statement)
            if statement.said is Said.CLOSED and statement.version == "FIXED":
                self.closures.append(statement)
        self.closure = next(iter(self.said[Said.CLOSED]), None)
        self.resolution = self.closure.version if self.closure else None
        self.is_open = bool(self.said[Said.OPEN])
        self.doubts = self.said[Said.STILL_FAILS]
        self.failing = self.sightings(Said.FAILS)
        self.working = self.sightings(Said.WORKS)
        self.marked = self._markings(Said.MARKED)
        added = [*self.marked, *self._markings(Said.CARRIED)]
        self.ever_marked = {each.point.series for each in added}
        self.still_marked = {
            each.point.series for each in added if not self._has_left(each.statement)
        }

    def sightings(self, said: Said) -> list[Sighting]:
        return [found for each in self.said[said] if (found := self._sighting(each))]

    def series_then(self, statement: Statement) -> Point | None:
        """The trunk or the series that a statement names, as it was when that was said."""
        return _series_then(statement.version, statement.time, self.calendar)

    def run_since(self, point: Point) -> Sighting | None:
        """A failing run of sources that have all that `point` has."""
        for run in reversed(self.failing):
            if contains(run.point, point):
                return run
        return None

    def _has_left(self, mark: Statement) -> bool:
        left = (each for said in LEAVING for each in self.said[said])
        return any(each.version == mark.version and each.order > mark.order for each in left)

    def _markings(self, said: Said) -> list[Sighting]:
        marks = ((self.series_then(each), each) for each in self.said[said])
        return [Sighting(point, statement, True) for point, statement in marks if point]

    def _sighting(self, statement: Statement) -> Sighting | None:
        if statement.is_of_tip:
            point = self.series_then(statement)
            return Sighting(point, statement) if point else None
        version, points = _placed_version(statement.version, self.calendar)
        if version is None or not points:
            return None
        first, time = points[0], statement.time or NEVER
        point = first._replace(high=points[-1].high, latest=min(points[-1].latest, time))
        now = self.series_then(statement) if statement.time else None
        if now and now.high < point.low:
            # Nobody has run a release before it is made: this means its branch as it then was.
            since = 0 if statement.medium is Medium.VERSION_FIELD else time
            return Sighting(now._replace(earliest=since), statement)
        if now and now.high < point.high:
            point = point._replace(high=now.high)
        if point.is_release:
            return Sighting(first, statement, version.release is None)
        return Sighting(point, statement, version.release is None)


@lru_cache(maxsize=2048)  # One statement is placed several times.
def _series_then(named: str, time: int | None, calendar: Calendar) -> Point | None:
    then = Window(time, time) if time else Window(0, NEVER)
    if named == TRUNK:
        return trunk_during(then, calendar) if time else None
    version = read_version(named)
    return series_during(ORDINALS[version.branch], then, calendar) if version else None


@lru_cache(maxsize=2048)
def _placed_version(text: str, calendar: Calendar) -> tuple[Version | None, list[Point]]:
    version = read_version(text)
    return version, points_of(version, calendar) if version else []
