"""Dates in a query: `2026`, `2026-03`, `2026-03-14`, `2026-W12`, `-2w`, and ranges of them."""

import re
from datetime import UTC, datetime, timedelta

from bugarchive.search.query.tree import Period, QueryError

_COMPARISON = re.compile(r"(<=|>=|<|>|)(.*)", re.DOTALL)
_CALENDAR = re.compile(r"([0-9]{4})(?:-([0-9]{1,2})(?:-([0-9]{1,2}))?)?")
_WEEK = re.compile(r"([0-9]{4})-w([0-9]{1,2})")
_AGO = re.compile(r"-?([0-9]{1,5})([hdwmy])")
_HOURS = {"h": 1, "d": 24, "w": 7 * 24, "m": 30 * 24, "y": 365 * 24}
_DAYS_BACK = {"today": 0, "yesterday": 1}


def read_period(field: str, value: str, now: datetime) -> Period:
    """The period that a date field's value stands for. `now` anchors `today` and `-2w`."""
    try:
        start, end = _bounds(value.lower(), now)
    except (ValueError, OverflowError):
        raise QueryError(
            f"{field}:{value} is not a date. Write 2026, 2026-03, 2026-03-14, 2026-W12, today, "
            "-2w (h, d, w, m or y ago) or unknown; >, >=, < or <= before it; or FROM..TO."
        ) from None
    if start and end and start >= end:
        raise QueryError(f"{field}:{value} ends before it starts. Put the earlier date first.")
    return Period(field, start, end)


def _bounds(value: str, now: datetime) -> tuple[datetime | None, datetime | None]:
    if ".." in value and value != "..":
        first, last = value.split("..")
        return _span(first, now)[0] if first else None, _span(last, now)[1] if last else None
    _, comparison, moment, _ = _COMPARISON.split(value, maxsplit=1)
    start, end = _span(moment, now)
    # A time ago is an instant, and alone means "since then".
    alone = (start, end if end > start else None)
    return {
        "": alone,
        ">": (end, None),
        ">=": (start, None),
        "<": (None, start),
        "<=": (None, end),
    }[comparison]


def _span(moment: str, now: datetime) -> tuple[datetime, datetime]:
    """The first instant of the year, month, week or day, and the first one after it."""
    if found := _AGO.fullmatch(moment):
        then = now - timedelta(hours=int(found[1]) * _HOURS[found[2]])
        return then, then
    if found := _WEEK.fullmatch(moment):
        monday = datetime.fromisocalendar(int(found[1]), int(found[2]), 1).replace(tzinfo=UTC)
        return monday, monday + timedelta(weeks=1)
    if moment in _DAYS_BACK:
        moment = (now - timedelta(days=_DAYS_BACK[moment])).date().isoformat()
    if not (found := _CALENDAR.fullmatch(moment)):
        raise ValueError(moment)
    year, month, day = found.groups()
    start = datetime(int(year), int(month or 1), int(day or 1), tzinfo=UTC)
    if day:
        return start, start + timedelta(days=1)
    if month:
        return start, (start + timedelta(days=31)).replace(day=1)
    return start, start.replace(year=start.year + 1)
