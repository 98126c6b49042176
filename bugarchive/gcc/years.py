"""Dates as years with a fraction, and the year of a bug that is known only by its number."""

from bisect import bisect_right
from datetime import date

# About the first bug number of each year from 2000 on.
FIRST_BUGS = (
    0, 1500, 5200, 9100, 13500, 19200, 25600, 30300, 34600, 38700, 42500, 47100, 51700, 55800,
    59600, 64400, 69100, 78900, 83600, 88600, 93100, 98400, 103800, 108200, 113100, 118200,
)  # fmt: skip


BUGS_A_YEAR = 5000


def year_of(day: date) -> float:
    return day.year + (day.month - 1) / 12 + (day.day - 1) / 365


def year_of_bug(number: int) -> float:
    """About when a GCC bug was filed, for an archive that lacks its first mail."""
    index = bisect_right(FIRST_BUGS, number) - 1
    span = FIRST_BUGS[index + 1] - FIRST_BUGS[index] if index + 1 < len(FIRST_BUGS) else BUGS_A_YEAR
    return 2000 + index + (number - FIRST_BUGS[index]) / span


def year_filed(opened: date | None, number: int) -> float:
    return year_of(opened) if opened else year_of_bug(number)


def bug_of_year(year: float) -> int:
    index = min(max(int(year) - 2000, 0), len(FIRST_BUGS) - 1)
    return FIRST_BUGS[index] + int((year - 2000 - index) * BUGS_A_YEAR)
