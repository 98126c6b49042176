"""ISO weeks and days, in UTC."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta

from django.utils import timezone

from bugarchive.archive.queries.lookup import NotFound
from bugarchive.errors import UserError

WEEK_NAME = re.compile(r"([0-9]{4})-?W([0-9]{1,2})", re.IGNORECASE)
YEARS = range(1970, 9999)
ONE_WEEK = timedelta(weeks=1)


@dataclass(frozen=True, slots=True, order=True)
class Week:
    """An ISO week, from Monday to Sunday in UTC."""

    monday: date

    @classmethod
    def named(cls, name: str) -> "Week":
        found = WEEK_NAME.fullmatch(name.strip())
        if not found or int(found[1]) not in YEARS:
            raise UserError(f"{name[:40]!r} is not a week: write one as 2026-W12")
        year, number = int(found[1]), int(found[2])
        last = date(year, 12, 28).isocalendar().week
        if not 1 <= number <= last:
            raise NotFound(f"there is no week {number} in {year}, which has weeks 1 to {last}")
        return cls(date.fromisocalendar(year, number, 1))

    @classmethod
    def of(cls, moment: datetime) -> "Week":
        return cls(moment.date() - timedelta(days=moment.weekday()))

    @classmethod
    def last_full(cls) -> "Week":
        return cls.of(timezone.now()).previous

    def __str__(self) -> str:
        year, number, _ = self.monday.isocalendar()
        return f"{year}-W{number:02}"

    @property
    def sunday(self) -> date:
        return self.monday + timedelta(days=6)

    @property
    def start(self) -> datetime:
        return datetime.combine(self.monday, time(), UTC)

    @property
    def end(self) -> datetime:
        """The first moment that is no longer in the week."""
        return self.start + ONE_WEEK

    @property
    def previous(self) -> "Week":
        return Week(self.monday - ONE_WEEK)

    @property
    def next(self) -> "Week":
        return Week(self.monday + ONE_WEEK)


def read_day(text: str | None) -> date | None:
    """The date that a user typed, or None if they typed none."""
    if not text or not text.strip():
        return None
    try:
        if (day := date.fromisoformat(text.strip())).year in YEARS:
            return day
    except ValueError:
        pass
    raise UserError(f"{text[:40]!r} is not a date: write one as 2026-03-20")


def end_of(day: date) -> datetime:
    """The midnight at which a day ends, in UTC."""
    return datetime.combine(day + timedelta(days=1), time(), UTC)


def second_of(moment: datetime) -> int:
    return int(moment.timestamp())


def moment_of(second: int) -> datetime:
    return datetime.fromtimestamp(second, UTC)
