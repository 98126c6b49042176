"""ISO weeks, months and days, in UTC."""

import re
from abc import ABC, abstractmethod
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from typing import ClassVar, Self

from django.utils import timezone

from bugarchive.archive.queries.lookup import NotFound
from bugarchive.errors import UserError

PERIOD_NAME = re.compile(r"(?P<year>[0-9]{4})(?:-?[Ww](?P<week>[0-9]{1,2})|-(?P<month>[0-9]{2}))")
YEARS = range(1970, 9999)
ONE_DAY = timedelta(days=1)
ONE_WEEK = timedelta(weeks=1)


@dataclass(frozen=True, slots=True, order=True)
class CalendarPeriod(ABC):
    """The time that one digest covers: whole days from `first_day` on, in UTC."""

    first_day: date
    noun: ClassVar[str]

    @classmethod
    @abstractmethod
    def around(cls, day: date) -> Self: ...

    @property
    @abstractmethod
    def next(self) -> Self: ...

    @classmethod
    def of(cls, moment: datetime) -> Self:
        return cls.around(moment.date())

    @classmethod
    def last_full(cls) -> Self:
        return cls.of(timezone.now()).previous

    @property
    def previous(self) -> Self:
        return self.around(self.first_day - ONE_DAY)

    @property
    def last_day(self) -> date:
        return self.next.first_day - ONE_DAY

    @property
    def start(self) -> datetime:
        return datetime.combine(self.first_day, time(), UTC)

    @property
    def end(self) -> datetime:
        """The first moment that is no longer in it."""
        return self.next.start

    @property
    def is_over(self) -> bool:
        return self <= self.last_full()


class Week(CalendarPeriod):
    """An ISO week, from Monday to Sunday."""

    noun = "week"

    @classmethod
    def around(cls, day: date) -> Self:
        return cls(day - timedelta(days=day.weekday()))

    @property
    def next(self) -> Self:
        return type(self)(self.first_day + ONE_WEEK)

    def __str__(self) -> str:
        year, number, _ = self.first_day.isocalendar()
        return f"{year}-W{number:02}"


class Month(CalendarPeriod):
    """A calendar month."""

    noun = "month"

    @classmethod
    def around(cls, day: date) -> Self:
        return cls(day.replace(day=1))

    @property
    def next(self) -> Self:
        return self.around(self.first_day + timedelta(days=31))

    def __str__(self) -> str:
        return f"{self.first_day:%Y-%m}"


def period_named(name: str) -> CalendarPeriod:
    """The week or the month that a user named."""
    found = PERIOD_NAME.fullmatch(name.strip())
    if not found or (year := int(found["year"])) not in YEARS:
        raise UserError(f"{name[:40]!r} is not a week or a month: write 2026-W12 or 2026-03")
    if found["month"]:
        if not 1 <= (number := int(found["month"])) <= 12:
            raise UserError(f"{name!r} is not a week or a month: write {year}-W{number:02}")
        return Month(date(year, number, 1))
    number, last = int(found["week"]), date(year, 12, 28).isocalendar().week
    if not 1 <= number <= last:
        raise NotFound(f"there is no week {number} in {year}, which has weeks 1 to {last}")
    return Week(date.fromisocalendar(year, number, 1))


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
    return datetime.combine(day + ONE_DAY, time(), UTC)


def second_of(moment: datetime) -> int:
    return int(moment.timestamp())


def moment_of(second: int) -> datetime:
    return datetime.fromtimestamp(second, UTC)
