"""Dates as mail gives them: missing, broken and absurd ones are None."""

import re
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_tz

# A clock that was never set says 1970 or 1980. Bugzilla and GCC's lists date from 1997-1998.
PLAUSIBLE_YEARS = range(1995, 2060)
# Only names that mean one thing: CST, IST and BST do not.
ZONE_HOURS = {
    "UTC": 0, "GMT": 0, "CET": 1, "CEST": 2, "EET": 2, "EEST": 3, "JST": 9,
    "EST": -5, "EDT": -4, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7,
}  # fmt: skip
NUMERIC_ZONE = re.compile(r"(?:GMT|UTC)?([+-])(\d\d?):?(\d\d)?", re.ASCII)
# Mon, 02 Sep 2024 10:15:00 +0000
RFC_5322 = re.compile(
    r"(?:\w{3}, +)?\d\d? +\w{3} +\d{2,4} +[\d:]{4,8} +(?:[+-]\d{4}\b|[CEMP][SD]T)"
)
# The same as Bugzilla writes it, which needs no library: Mon, 02 Sep 2024 10:15:00 +0000
IN_UTC = re.compile(r"\w{3}, (\d\d) (\w{3}) (20\d\d) ((?!24)\d\d:\d\d:[0-5]\d) \+0000", re.ASCII)
MONTH_NUMBERS = {
    "Jan": "01", "Feb": "02", "Mar": "03", "Apr": "04", "May": "05", "Jun": "06",
    "Jul": "07", "Aug": "08", "Sep": "09", "Oct": "10", "Nov": "11", "Dec": "12",
}  # fmt: skip
# 10:15:00.250 PM GMT+02:00
CLOCK = re.compile(
    r"""
    (?<![\d:+-]) (?P<hour>\d\d?) : (?P<minute>\d\d) (?: :(?P<second>\d\d) (?:[.,]\d++)? )?
    (?: \s*+ (?P<half>[AaPp]) \.?[Mm]\b\.? )?
    (?P<year> \ \d{4}(?=\ [+-]) )?                                    # as git writes it
    (?: \s*+ (?P<zone> (?:GMT|UTC)?[+-][\d:]++ | [A-Z]{1,4}\b ) )?
    """,
    re.VERBOSE,
)
# 2024-09-02, 02.09.2024, 9/2/2024
NUMERIC_DAY = re.compile(r"\b(\d{1,4})([-/.])(\d\d?)\2(\d{1,4})(?!\d)")
# How each month's name begins in English, German, French, Spanish and Italian.
MONTHS = (
    "jan|jän|ene|gen", "feb|fév", "mar|mär|mrz", "apr|avr|abr", "may|mai|mag", "jun|juin|giu",
    "jul|juil|lug", "aug|aoû|ago", "sep|set", "oct|okt|ott", "nov", "dec|dez|déc|dic",
)  # fmt: skip
MONTH_NAME = re.compile("|".join(rf"\b({names})" for names in MONTHS), re.IGNORECASE)


def mail_date(headers: Mapping[str, str]) -> datetime | None:
    """When the mail was sent or, if that is unknown or long after its delivery, delivered."""
    sent = read_date(headers.get("date") or headers.get("sent", ""))  # The latter is Outlook's.
    delivery = headers.get("received", "").rpartition(";")[2]
    if sent and (not delivery or f" {sent.year} " in delivery):
        return sent
    delivered = read_date(delivery)
    return delivered if not sent or (delivered and sent - delivered > timedelta(days=2)) else sent


def read_date(value: str) -> datetime | None:
    """A date as RFC 5322, ISO 8601 or a mail program writes it. Without a zone it is in UTC."""
    value = value[:100].strip()
    try:
        if (plain := IN_UTC.fullmatch(value)) and (month := MONTH_NUMBERS.get(plain[2])):
            return _plausible(datetime.fromisoformat(f"{plain[3]}-{month}-{plain[1]}T{plain[4]}Z"))
        moment = None if RFC_5322.match(value) else _loose_date(value)
        if moment is None and (parts := parsedate_tz(value)):
            # datetime knows no leap second.
            moment = datetime(*parts[:5], min(parts[5], 59), tzinfo=UTC)
            moment -= timedelta(seconds=parts[9] or 0)
        return moment and _plausible(moment)
    except (ValueError, OverflowError, IndexError):
        return None


def _loose_date(value: str) -> datetime | None:
    if value.isdecimal() and len(value) in (9, 10):
        return datetime.fromtimestamp(int(value), UTC)
    if not (clock := CLOCK.search(value)):
        with suppress(ValueError):
            moment = datetime.fromisoformat(value)  # 20240902T101500Z, or a day alone
            return moment.replace(tzinfo=moment.tzinfo or UTC).astimezone(UTC)
        return None
    if not (
        day := _day_in(f"{value[: clock.start()]} {clock['year'] or ''} {value[clock.end() :]}")
    ):
        return None
    hour = int(clock["hour"])
    if clock["half"]:
        hour = hour % 12 + (12 if clock["half"] in "Pp" else 0)
    second = min(int(clock["second"] or 0), 59)
    moment = datetime(*day, hour, int(clock["minute"]), second, tzinfo=UTC)
    zone = clock["zone"] or "UTC"
    if (offset := _offset(zone)) is None and not zone.isalpha():
        raise ValueError(zone)
    return moment - (offset or timedelta())


def _day_in(text: str) -> tuple[int, int, int] | None:
    """Year, month and day. 2/9/2024 gives none: it is February to some and September to others."""
    if numeric := NUMERIC_DAY.search(text):
        first, second, third = map(int, numeric.group(1, 3, 4))
        if first > 31:
            return first, second, third
        if numeric[2] == "." or first > 12 or first == second:
            return third, second, first
        return (third, first, second) if second > 12 else None
    months = list(MONTH_NAME.finditer(text))  # The last counts: "mardi" is a weekday.
    year, day = re.search(r"\b\d{4}\b", text), re.search(r"\b\d\d?(?!\d)", text)
    return (
        (int(year[0]), months[-1].lastindex or 0, int(day[0])) if months and year and day else None
    )


def _offset(zone: str) -> timedelta | None:
    if numeric := NUMERIC_ZONE.fullmatch(zone):
        sign, hours, minutes = numeric.groups("0")
        return timedelta(hours=int(sign + hours), minutes=int(sign + minutes))
    return timedelta(hours=ZONE_HOURS[zone]) if zone in ZONE_HOURS else None


def comment_date(stamp: str | None, zone: str | None) -> datetime | None:
    """The time in a comment's header, such as `2011-06-01 09:15:07` `UTC`."""
    if not stamp or not zone or (offset := _offset(zone)) is None:
        return None
    try:
        return _plausible(datetime.fromisoformat(stamp).replace(tzinfo=UTC) - offset)
    except (ValueError, OverflowError):
        return None


def _plausible(moment: datetime) -> datetime | None:
    return moment if moment.year in PLAUSIBLE_YEARS else None
