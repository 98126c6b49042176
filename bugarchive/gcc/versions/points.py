"""Releases, snapshots and commits as points in GCC's history, and whether one contains another."""

from functools import lru_cache
from typing import NamedTuple

from bugarchive.gcc.markers import TRUNK
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.topology import Seat, Topology
from bugarchive.gcc.versions.calendar import DAY, NEVER, Calendar, Window, seconds_of
from bugarchive.gcc.versions.reading import Vendor, Version, read_version
from bugarchive.gcc.versions.series import (
    BEFORE_FIRST_RELEASE,
    FIRST_RELEASE,
    LAST_SERIES,
    LAST_STEP,
    ON_TRUNK,
    ORDINALS,
    is_release,
    step_of_release,
)

# Each series since GCC 10 had more commits than the first on trunk, and each since 5 the second.
LEAST_ON_TRUNK, LEAST_ON_TRUNK_BEFORE_10 = 7000, 5000
# A snapshot's date is set by a commit at 00:16, and stands until the next one.
SNAPSHOT_LASTS = DAY + 3600


class Point(NamedTuple):
    """A place in GCC's history, as nearly as it is known.

    It lies between the steps `low` and `high` of a series, and between two times. `number` is the M
    of rN-M. A point on trunk may be as late as `last_series`; for any other that is its `series`.
    """

    series: int
    last_series: int
    low: int
    high: int
    earliest: int = 0
    latest: int = NEVER
    number: int | None = None

    @property
    def is_on_trunk(self) -> bool:
        return self.high == ON_TRUNK

    @property
    def is_release(self) -> bool:
        return self.low == self.high and is_release(self.low)


def contains(later: Point, earlier: Point) -> bool | None:
    """Whether the sources at `later` have `earlier` in their history. None is unknown."""
    if later.last_series < earlier.series:
        return False
    if later.series > earlier.last_series:
        return True if earlier.high == ON_TRUNK else False if earlier.low > ON_TRUNK else None
    if later.series == later.last_series == earlier.series == earlier.last_series:
        if later.number is not None and earlier.number is not None:
            return later.number >= earlier.number
        if later.low > earlier.high or (later.low == earlier.high and is_release(later.low)):
            return True
        if later.high < earlier.low:
            return False
    elif later.low > ON_TRUNK:
        # A branch has all that trunk had when it was made, and nothing of trunk's since.
        return True if later.series == earlier.last_series else _unless_older(later, earlier)
    elif earlier.low > ON_TRUNK:
        return False
    return True if later.earliest >= earlier.latest else _unless_older(later, earlier)


def _unless_older(later: Point, earlier: Point) -> bool | None:
    return False if later.latest < earlier.earliest else None


@lru_cache(maxsize=2048)
def whole_step(series: int, step: int, calendar: Calendar) -> Point:
    """A release, or any snapshot between two releases."""
    if is_release(step):
        return Point(series, series, step, step, *calendar.release(series, step))
    return Point(series, series, step, step)


def tip_of(series: int) -> Point:
    """The end of a series' branch, after all that will ever be committed to it."""
    return Point(series, series, LAST_STEP, LAST_STEP, NEVER, NEVER)


TIP_OF_TRUNK = Point(LAST_SERIES, LAST_SERIES, ON_TRUNK, ON_TRUNK, NEVER, NEVER)


def trunk_during(window: Window, calendar: Calendar) -> Point:
    return Point(*calendar.trunk_series(*window), ON_TRUNK, ON_TRUNK, *window)


def series_during(series: int, window: Window, calendar: Calendar) -> Point:
    """A series' sources at some time: trunk until it branches, and then its branch."""
    branched = calendar.days[series].branched
    low, high = calendar.branch_steps(series, *window)
    return Point(
        series,
        series,
        ON_TRUNK if window.earliest <= branched.latest else low,
        ON_TRUNK if window.latest < branched.earliest else high,
        *window,
    )


def count_of(revision: Revision) -> int | None:
    """The M of rN-M, where N is a series."""
    return revision.age[1] if revision.series in ORDINALS else None


def is_surely_on_trunk(revision: Revision) -> bool:
    """Whether an rN-M is too low for the release branch, on which the count goes on."""
    if (count := count_of(revision)) is None:
        return False
    return count <= (LEAST_ON_TRUNK if revision.age[0] >= 10 else LEAST_ON_TRUNK_BEFORE_10)


def point_of_commit(
    revision: Revision, branch: str, window: Window, calendar: Calendar
) -> Point | None:
    """Where a commit is that was made in `window`. `branch` is "" if nobody says.

    None for a commit to a development branch, which is in no release.
    """
    named, count = ORDINALS.get(revision.series or ""), count_of(revision)
    if branch in ORDINALS:
        series = ORDINALS[branch]
        steps = calendar.branch_steps(series, *window)
        return Point(series, series, *steps, *window, count if named == series else None)
    if branch not in ("", TRUNK):
        return None
    if named is None or count is None:
        return trunk_during(window, calendar)
    if branch == TRUNK or is_surely_on_trunk(revision):
        latest = min(window.latest, calendar.days[named].branched.latest)
        window = window if latest < window.earliest else Window(window.earliest, latest)
        return Point(named, named, ON_TRUNK, ON_TRUNK, *window, count)
    return series_during(named, window, calendar)._replace(number=count)


def point_of_seat(seat: Seat, revision: Revision, time: int, topology: Topology) -> Point | None:
    """Where a commit of the repository is, exactly."""
    count = count_of(revision)
    if seat.branch == TRUNK:
        forks = {ORDINALS[name]: at for name, at in topology.forks.items() if name in ORDINALS}
        # A clone may lack a release branch, and then only the basepoint tells.
        started = [
            ORDINALS.get(str(n), 0) for n, at in topology.basepoints.items() if at <= seat.depth
        ]
        left_behind = [series + 1 for series, at in forks.items() if at < seat.depth]
        first = min(forks, default=0)
        series = min(max([*started, *left_behind], default=first), LAST_SERIES)
        return Point(series, series, ON_TRUNK, ON_TRUNK, time, time, count)
    if seat.branch not in ORDINALS:
        return None
    series, step = ORDINALS[seat.branch], BEFORE_FIRST_RELEASE
    for tag in topology.tags:
        version = read_version(tag.release) if tag.series == seat.branch else None
        if version and version.release is not None and tag.seat.depth <= seat.depth:
            at_tag = step_of_release(version.branch, version.release)
            step = max(step, at_tag + (tag.seat.depth < seat.depth))
    return Point(series, series, step, step, time, time, count)


def past_missing_tags(seated: Point, calendar: Calendar) -> Point:
    """A commit of the repository is placed by its date against a release whose tag is missing."""
    if seated.is_on_trunk:
        return seated
    low = high = seated.low
    release = low + 1
    while is_release(release) and calendar.lacks_tag(seated.series, release):
        made = calendar.release(seated.series, release)
        low = release + 1 if made.latest < seated.earliest else low
        high = release + 1 if made.earliest <= seated.latest else high
        release += 2
    return seated._replace(low=low, high=high)


def points_of(version: Version, calendar: Calendar, built_from: Point | None = None) -> list[Point]:
    """What a version may be: one point for each step. `built_from` is its commit, if known."""
    series = ORDINALS[version.branch]
    if built_from and built_from.series == built_from.last_series == series:
        return _by_step(built_from, calendar)
    if version.release is None and version.revision:
        made = point_of_commit(version.revision, "", Window(0, NEVER), calendar)
        return _by_step(made, calendar) if made else []
    if version.release is None:
        last = max(calendar.last_release(series), FIRST_RELEASE)
        return [whole_step(series, step, calendar) for step in range(FIRST_RELEASE, last + 1, 2)]
    low, high = _named_steps(version, version.release)
    count = count_of(version.revision) if version.revision else None
    point = Point(series, series, low, high, number=count)
    return _by_step(_dated(point, version, calendar) if version.day else point, calendar)


def _named_steps(version: Version, release: int) -> tuple[int, int]:
    if version.is_trunk and "." not in version.branch:
        return ON_TRUNK, BEFORE_FIRST_RELEASE
    step = step_of_release(version.branch, release)
    if version.is_unreleased:
        return ON_TRUNK if step == FIRST_RELEASE else step - 1, step - 1
    if version.is_snapshot:
        return step + 1, step + 1
    return step, step + (version.vendor is Vendor.DEBIAN)


def _dated(named: Point, version: Version, calendar: Calendar) -> Point:
    start = seconds_of(version.day) if version.day else 0
    then = series_during(named.series, Window(start, start + SNAPSHOT_LASTS), calendar)
    if is_release(named.low):
        # Some builds print a release's day; others a later one, since they follow the branch.
        if then.low <= named.low:
            return named
        named = named._replace(low=named.low + 1, high=named.low + 1)
    low, high = max(named.low, then.low), min(named.high, then.high)
    if low <= high:
        return then._replace(low=low, high=high, number=named.number)
    # Upstream cannot have printed this number on that day, and either may be the true one.
    low, high = min(named.low, then.low), max(named.high, then.high)
    return named._replace(low=low, high=high, latest=then.latest if then.low > low else NEVER)


def _by_step(point: Point, calendar: Calendar) -> list[Point]:
    if point.low == point.high and point.number is not None:
        return [point]
    last = min(point.high, max(point.low, calendar.last_release(point.series)) + 1)
    return [
        whole_step(point.series, step, calendar)._replace(number=point.number)
        if is_release(step)
        else point._replace(low=step, high=step)
        for step in range(point.low, last + 1)
    ]
