"""When each series branched, made its releases and was closed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from enum import StrEnum
from itertools import accumulate
from typing import NamedTuple

from bugarchive.gcc.versions.series import (
    EARLY_BRANCH_YEARS,
    LAST_SERIES,
    MOST_RELEASES,
    ORDINALS,
    SERIES,
    YEAR_OF_BRANCH_ZERO,
    first_release,
    step_of_release,
)

DAY = 86_400
YEAR = 365 * DAY
NEVER = 2**40
"""Later than any time. Times are seconds since 1970."""

# From gcc.gnu.org's releases.html and develop.html: the day of branching, then of each release.
# A "~" marks a day that is only known roughly. Later days come from the mail or the repository.
DAYS = {
    "4.0": "2005-02-25 2005-04-20 2005-07-07 2005-09-28 2006-03-10 2007-01-31",
    "4.1": "2005-11-18 2006-02-28 2006-05-24 2007-02-13",
    "4.2": "2006-10-20 2007-05-13 2007-07-18 2007-10-07 2008-02-01 2008-05-19",
    "4.3": "2008-02-18 2008-03-05 2008-06-06 2008-08-27 2009-01-24 2009-08-04 2010-05-22"
    " 2011-06-27",
    "4.4": "2009-03-27 2009-04-21 2009-07-22 2009-10-15 2010-01-21 2010-04-29 2010-10-01"
    " 2011-04-16 2012-03-13",
    "4.5": "2010-04-06 2010-04-14 2010-07-31 2010-12-16 2011-04-28 2012-07-02",
    "4.6": "2011-03-14 2011-03-25 2011-06-27 2011-10-26 2012-03-01 2013-04-12",
    "4.7": "2012-03-02 2012-03-22 2012-06-14 2012-09-20 2013-04-11 2014-06-12",
    "4.8": "2013-03-16 2013-03-22 2013-05-31 2013-10-16 2014-05-22 2014-12-19 2015-06-23",
    "4.9": "2014-04-11 2014-04-22 2014-07-16 2014-10-30 2015-06-26 2016-08-03",
    "5": "2015-04-12 2015-04-22 2015-07-16 2015-12-04 2016-06-03 2017-10-10",
    "6": "2016-04-15 2016-04-27 2016-08-22 2016-12-21 2017-07-04 2018-10-26",
    "7": "2017-04-20 2017-05-02 2017-08-14 2018-01-25 2018-12-06 2019-11-14",
    "8": "2018-04-25 2018-05-02 2018-07-26 2019-02-22 2020-03-04 2021-05-14",
    "9": "2019-04-25 2019-05-03 2019-08-12 2020-03-12 2021-06-01 2022-05-27",
    "10": "2020-04-30 2020-05-07 2020-07-23 2021-04-08 2022-06-28 2023-07-07",
    "11": "2021-04-20 2021-04-27 2021-07-28 2022-04-21 2023-05-29 2024-07-19",
    "12": "2022-04-28 2022-05-06 2022-08-19 2023-05-08 2024-06-20 2025-07-11",
    "13": "2023-04-17 2023-04-26 2023-07-27 2024-05-21 2025-06-05 ~2026-09-11",
    "14": "2024-04-26 2024-05-07 2024-08-01 2025-05-23 2026-06-26",
    "15": "2025-04-17 2025-04-25 2025-08-08 2026-06-12",
    "16": "2026-04-22 2026-04-30 2026-08-07",
}
# The table has every release up to this day, on which these series were open.
COMPLETE_UNTIL = "2026-12-29"
OLDEST_OPEN = "14"
# The others were closed with their last release.
CLOSED_LATER = {"4.1": "2008-07-04", "4.2": "2009-03-31"}
EARLY_RELEASE_COUNTS = {"2.95": 4, "3.0": 5, "3.1": 2, "3.2": 4, "3.3": 7, "3.4": 7}
ROUGHLY = 14 * DAY
# A release is announced within days of its last commit.
TAG_SLACK = 7 * DAY
LEAST_BETWEEN_RELEASES = 30 * DAY
LONGEST_SUPPORT = 4 * YEAR


class Window(NamedTuple):
    """The first and the last second at which something may have happened."""

    earliest: int
    latest: int


class Occasion(StrEnum):
    """What happened to a release branch on a day."""

    BRANCHED = "branched"
    RELEASED = "released"
    CLOSED = "closed"


class CalendarEntry(NamedTuple):
    """An occasion that the mail or the repository tells of. Only a release has a `release`."""

    occasion: Occasion
    branch: str
    release: int
    earliest: int
    latest: int


@dataclass(frozen=True, slots=True)
class SeriesDays:
    """One series' life. `releases` holds those that were made; `closed` is NEVER while open."""

    branched: Window
    releases: tuple[Window, ...] = ()
    closed: int = NEVER


def seconds_of(day: date) -> int:
    """The start of a day, in UTC."""
    return int(datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp())


def day_of(seconds: int) -> date:
    return datetime.fromtimestamp(seconds, UTC).date()


class Calendar:
    """The built-in days, with what the list's notices add and the repository's tags replace."""

    def __init__(
        self, notices: Iterable[CalendarEntry] = (), tagged: Iterable[CalendarEntry] = ()
    ) -> None:
        self.days = [_built_in(name) for name in SERIES]
        tagged = sorted(tagged)
        tags = [e for e in tagged if e.occasion is Occasion.RELEASED and e.branch in ORDINALS]
        self._with_tag = {(ORDINALS[e.branch], step_of_release(e.branch, e.release)) for e in tags}
        for branch in {entry.branch for entry in tagged} & ORDINALS.keys():
            self.days[ORDINALS[branch]] = replace(self.days[ORDINALS[branch]], releases=())
        for entry in sorted([*tagged, *_not_fetched(tagged)]):
            self._enter(entry)
        self.notices = tuple(e for e in sorted(notices) if self.is_news(e) and self._enter(e))
        windows = [_with_releases_to_come(days) for days in self.days]
        self._windows = windows
        self._surely_by = [list(accumulate((w.latest for w in ws), max)) for ws in windows]
        self._not_before = [sorted(w.earliest for w in ws) for ws in windows]
        self._branched_by = list(accumulate((days.branched.latest for days in self.days), max))
        latest_first = (days.branched.earliest for days in reversed(self.days))
        self._branched_from = list(accumulate(latest_first, min))[::-1]

    def is_news(self, notice: CalendarEntry) -> bool:
        """Whether a notice tells more than is known. One that cannot be true does not."""
        if notice.branch not in ORDINALS:
            return False
        days = self.days[ORDINALS[notice.branch]]
        if notice.occasion is Occasion.CLOSED:
            return days.closed == NEVER and notice.latest > days.branched.earliest + 2 * YEAR
        index = notice.release - first_release(notice.branch)
        if not 0 <= index < MOST_RELEASES or notice.latest < days.branched.earliest:
            return False
        if index < len(days.releases):
            known = days.releases[index]
            return known.latest - known.earliest > 4 * DAY and notice.latest in range(*known)
        is_in_order = not days.releases or notice.latest > days.releases[-1].latest
        return is_in_order and notice.latest <= days.closed + DAY

    def release(self, series: int, step: int) -> Window:
        """When a release was made, or may yet be."""
        windows, index = self._windows[series], step // 2 - 1
        return windows[index] if index < len(windows) else Window(0, NEVER)

    def last_release(self, series: int) -> int:
        """The step of the last release that is known to have been made, or 0."""
        return 2 * len(self.days[series].releases)

    def lacks_tag(self, series: int, step: int) -> bool:
        """Whether a release is known to have been made, but not from the repository."""
        return step <= self.last_release(series) and (series, step) not in self._with_tag

    def branch_steps(self, series: int, earliest: int, latest: int) -> tuple[int, int]:
        """The first and the last step at which a series' branch may have been in that time."""
        return (
            1 + 2 * bisect_left(self._surely_by[series], earliest),
            1 + 2 * bisect_right(self._not_before[series], latest),
        )

    def trunk_series(self, earliest: int, latest: int) -> tuple[int, int]:
        """The first and the last series that trunk may have been in that time."""
        first = bisect_left(self._branched_by, earliest)
        last = bisect_right(self._branched_from, latest)
        return min(first, last, LAST_SERIES), min(max(first, last), LAST_SERIES)

    def was_open(self, series: int, time: int) -> bool:
        """Whether a series was trunk or a maintained branch then, as far as is known."""
        days = self.days[series]
        return time < min(days.closed, days.branched.earliest + LONGEST_SUPPORT)

    def _enter(self, entry: CalendarEntry) -> bool:
        if (series := ORDINALS.get(entry.branch)) is None:
            return False
        days, window = self.days[series], Window(entry.earliest, entry.latest)
        if entry.occasion is Occasion.BRANCHED:
            days = replace(days, branched=window)
        elif entry.occasion is Occasion.CLOSED:
            days = replace(days, closed=entry.latest)
        elif 0 <= (index := entry.release - first_release(entry.branch)) < MOST_RELEASES:
            releases = list(days.releases)
            after = (releases[-1] if releases else days.branched).earliest
            # A release that nobody told of was made between its neighbours.
            releases += [Window(after, entry.latest)] * (index + 1 - len(releases))
            releases[index] = Window(max(entry.earliest, releases[index].earliest), entry.latest)
            branched = Window(*(min(each, releases[0].latest) for each in days.branched))
            closed = max(days.closed, entry.latest)
            days = SeriesDays(branched, tuple(releases), closed)
        self.days[series] = days
        return True


def _window(day: str) -> Window:
    start = seconds_of(date.fromisoformat(day.removeprefix("~")))
    slack = ROUGHLY if day.startswith("~") else 0
    return Window(start - slack, start + DAY - 1 + slack)


def _built_in(branch: str) -> SeriesDays:
    if branch in DAYS:
        branched, *releases = map(_window, DAYS[branch].split())
        closed = _window(CLOSED_LATER[branch]) if branch in CLOSED_LATER else releases[-1]
        is_open = ORDINALS[branch] >= ORDINALS[OLDEST_OPEN]
        return SeriesDays(branched, tuple(releases), NEVER if is_open else closed.earliest)
    if branch in EARLY_RELEASE_COUNTS:
        first = int((EARLY_BRANCH_YEARS[branch] - 1970) * 365.25 * DAY)
        sometime = Window(first - 45 * DAY, first + 2 * YEAR + 30 * DAY)
        later = (sometime,) * (EARLY_RELEASE_COUNTS[branch] - 1)
        made = Window(first - 45 * DAY, first + 45 * DAY)
        return SeriesDays(Window(first - 200 * DAY, first), (made, *later), first + YEAR)
    year = int(YEAR_OF_BRANCH_ZERO) + int(branch)
    return SeriesDays(Window(seconds_of(date(year, 4, 1)), seconds_of(date(year, 5, 15))))


def _not_fetched(tagged: list[CalendarEntry]) -> Iterator[CalendarEntry]:
    """The built-in releases that a clone lacks, because it is old or was fetched without tags.

    They hold only for a series whose last tag, or else whose fork, the table agrees with.
    """
    for branch in {entry.branch for entry in tagged} & DAYS.keys():
        days, own = _built_in(branch), [entry for entry in tagged if entry.branch == branch]
        table = dict(enumerate(days.releases, first_release(branch)))
        last = max(own)
        listed = table.get(last.release) if last.occasion is Occasion.RELEASED else days.branched
        if listed and listed.earliest - TAG_SLACK <= last.earliest <= listed.latest + TAG_SLACK:
            fetched = {entry.release for entry in own if entry.occasion is Occasion.RELEASED}
            for release in table.keys() - fetched:
                yield CalendarEntry(Occasion.RELEASED, branch, release, *table[release])


def _with_releases_to_come(days: SeriesDays) -> list[Window]:
    windows = list(days.releases)
    if days.closed == NEVER:
        last = windows[-1].latest + LEAST_BETWEEN_RELEASES if windows else days.branched.earliest
        start = max(last, _window(COMPLETE_UNTIL).latest)
        to_come = range(MOST_RELEASES - len(windows))
        windows += [Window(start + later * LEAST_BETWEEN_RELEASES, NEVER) for later in to_come]
    return windows


BUILT_IN = Calendar()
