"""The geometry of a release's chart. In percentages, it fills any width and its text keeps size."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from itertools import count
from operator import add

from bugarchive.reports.release import Sample

NOT_YET_SEEN = "not yet seen"
MOST_COUNT_STEPS = 5
MOST_DATE_TICKS = 5
DAY_STEPS = (1, 2, 7, 14)
MONTH_STEPS = (1, 2, 3, 6, 12, 24, 60, 120)


@dataclass(frozen=True, slots=True)
class Tick:
    """A labelled mark on an axis. `at` is a percentage of the plot, from its left or its top."""

    at: str
    label: str


@dataclass(frozen=True, slots=True)
class ChartLine:
    """The line of one priority, or of NOT_YET_SEEN, as the points of an SVG polyline."""

    priority: str
    points: str
    last: int


@dataclass(frozen=True, slots=True)
class Chart:
    """The release chart's lines and axes, ready to draw."""

    series: Sequence[ChartLine]
    counts: Sequence[Tick]
    dates: Sequence[Tick]
    start: datetime
    end: datetime


def chart_of(samples: Sequence[Sample]) -> Chart | None:
    """The chart of a branch's history, or None where there is nothing to draw."""
    heights = {s.moment: {**s.open, NOT_YET_SEEN: s.not_yet_seen} for s in samples}
    highest = max((max(each.values()) for each in heights.values()), default=0)
    if not highest or len(samples) < 2:
        return None
    start, end = samples[0].moment, samples[-1].moment
    steps = (digit * 10**power for power in count() for digit in (1, 2, 5))
    step = next(step for step in steps if step * MOST_COUNT_STEPS >= highest)
    top = -(-highest // step) * step

    def x(moment: datetime) -> str:
        return f"{100 * (moment - start) / (end - start):.2f}"

    def y(number: int) -> str:
        return f"{100 - 100 * number / top:.2f}"

    across = [f"{x(moment)}," for moment in heights]
    up = {number: y(number) for number in {n for each in heights.values() for n in each.values()}}
    lines = {group: [each[group] for each in heights.values()] for group in heights[end]}
    return Chart(
        series=[
            ChartLine(group, " ".join(map(add, across, map(up.get, numbers))), numbers[-1])
            for group, numbers in lines.items()
            if any(numbers)
        ],
        counts=[Tick(y(number), f"{number:,}") for number in range(0, top + 1, step)],
        dates=[Tick(x(moment), label) for moment, label in _date_ticks(start, end)],
        start=start,
        end=end,
    )


def _date_ticks(start: datetime, end: datetime) -> list[tuple[datetime, str]]:
    days = (end - start).days
    if step := next((step for step in DAY_STEPS if days < step * MOST_DATE_TICKS), None):
        ticks = [start + timedelta(days=day) for day in range(0, days + 1, step)]
        return [(tick, f"{tick.day} {tick:%b}") for tick in ticks]
    first, last = (moment.year * 12 + moment.month - 1 for moment in (start, end))
    fitting = (step for step in MONTH_STEPS if last - first <= step * MOST_DATE_TICKS)
    step = next(fitting, MONTH_STEPS[-1] * 100)
    months = (month for month in range(first + 1, last + 1) if month % step == 0)
    ticks = [datetime(month // 12, month % 12 + 1, 1, tzinfo=UTC) for month in months]
    return [(tick, f"{tick:%Y}" if step >= 12 else f"{tick:%b %Y}") for tick in ticks]
