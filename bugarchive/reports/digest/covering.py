"""How much of a week or a month the archive has mail of. No mail is not the same as no news."""

from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from enum import StrEnum
from itertools import pairwise

from django.db.models import Max, Q
from django.utils import timezone

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.freshness import CLOCK_SKEW
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.threads import load_threads
from bugarchive.fold.news import News
from bugarchive.reports.past import OF_TRACKER, MailDates, mail_dates, of_tracker, tracker_bits
from bugarchive.reports.weeks import CalendarPeriod, moment_of, second_of

# The list is never this quiet, so mail that starts later or stops earlier leaves a gap.
LONGEST_LULL = timedelta(hours=6)
# Mail that comes in so many hours of the weeks before and after does not pause by itself.
BUSY_HOURS = 40
AROUND_A_PAUSE = timedelta(weeks=1)
LONGEST_PAUSE = timedelta(days=2)
# Among more bugs than this, one would have begun, ended or been a regression in any real week.
MOST_THREADS_READ = 200
DATES_OF_MAIL = f"""SELECT date FROM archive_event
    WHERE date >= ? AND date < ? AND news <> ? AND {OF_TRACKER} ORDER BY date"""


class Covered(StrEnum):
    """How much of a digest's time the archive has mail of."""

    FULLY = "full"
    PARTLY = "partial"
    NOT_AT_ALL = "none"


@dataclass(frozen=True, slots=True)
class Covering:
    """What the archive has of one period. `lack` says in words what is missing, if anything is."""

    covered: Covered
    lack: str = ""


def covering_of(period: CalendarPeriod, tracker: str) -> Covering:
    if not (mail := mail_dates(tracker)):
        return Covering(Covered.NOT_AT_ALL, "The archive has no dated mail of this tracker.")
    hours = _hours_with_mail(period, tracker)
    start, end = period.start, period.end
    if not (any(start <= each < end for each in hours) or _has_other_mail(period, tracker)):
        is_gap = mail.first < period.start and period.end <= mail.last
        return Covering(
            Covered.NOT_AT_ALL,
            f"The archive has no mail of this {period.noun}: its mail runs from "
            f"{mail.first:%Y-%m-%d} to {mail.last:%Y-%m-%d}{', with a gap here' * is_gap}.",
        )
    if period.is_over and mail.last > (soon := timezone.now() + CLOCK_SKEW):
        # One mail with a date far ahead must not make the archive seem up to date.
        dated = Bug.objects.filter(of_tracker(tracker, "key"), changed__lte=soon)
        mail = replace(mail, last=dated.aggregate(last=Max("changed"))["last"] or mail.last)
    if lacks := [*_edges(period, mail), *_pauses(period, mail, hours)]:
        lack = f"its mail {' and '.join(lacks)}"
    elif not period.is_over:
        lack = "it is not over"
    elif is_ingest_under_way():
        lack = "an ingest has not finished"
    else:
        return Covering(Covered.FULLY)
    return Covering(Covered.PARTLY, f"The archive covers this {period.noun} only in part: {lack}.")


def is_ingest_under_way() -> bool:
    """Whether some stored mail has not reached its bug yet. A killed ingest leaves that too."""
    return bool(fixed_sql.rows("SELECT 1 FROM archive_dirtybug WHERE fault IS NULL LIMIT 1"))


def _hours_with_mail(period: CalendarPeriod, tracker: str) -> list[datetime]:
    """The last mail of each hour, in the period and around it, where a pause may begin or end."""
    since, until = second_of(period.start - AROUND_A_PAUSE), second_of(period.end + AROUND_A_PAUSE)
    # A commit may be known from the repository alone, while its week's mail is missing.
    found = fixed_sql.rows(DATES_OF_MAIL, since, until, News.COMMITTED.value, tracker_bits(tracker))
    by_hour = {second // 3600: second for (second,) in found}
    return list(map(moment_of, by_hour.values()))


def _has_other_mail(period: CalendarPeriod, tracker: str) -> bool:
    """Only regressions and P1s have a row for each mail."""
    start, end = period.start, period.end
    bugs = Bug.objects.filter(of_tracker(tracker, "key"))
    begins, ends = (
        Q(first_mail__gte=start, first_mail__lt=end),
        Q(changed__gte=start, changed__lt=end),
    )
    if bugs.filter(begins | ends).exists():
        return True
    around = bugs.filter(first_mail__lt=start, changed__gte=end).order_by("changed")
    threads = load_threads(list(around.values_list("key", flat=True)[:MOST_THREADS_READ]))
    dates = (entry.date for thread in threads.values() for entry in thread.entries)
    return any(date and start <= date < end for date in dates)


def _edges(period: CalendarPeriod, mail: MailDates) -> list[str]:
    begins = [f"begins on {_moment(mail.first)}"] * (mail.first > period.start + LONGEST_LULL)
    return begins + [f"ends on {_moment(mail.last)}"] * (mail.last < period.end - LONGEST_LULL)


def _pauses(period: CalendarPeriod, mail: MailDates, hours: list[datetime]) -> list[str]:
    """A pause may also begin before the period, or last beyond it."""

    def is_busy(before: datetime, after: datetime) -> bool:
        around = (h for h in hours if before - AROUND_A_PAUSE < h < after + AROUND_A_PAUSE)
        return sum(1 for _ in around) >= BUSY_HOURS

    since, until = period.start - AROUND_A_PAUSE, period.end + AROUND_A_PAUSE
    moments = [since] * (mail.first < since) + hours + [until] * (mail.last >= until)
    return [
        "pauses"
        + f" from {_moment(before)}" * (before > since)
        + f" {'to' if before > since else 'until'} {_moment(after)}" * (after < until)
        for before, after in pairwise(moments)
        if after - before > LONGEST_PAUSE
        and min(after, period.end) - max(before, period.start) > LONGEST_LULL
        and is_busy(before, after)
    ]


def _moment(moment: datetime) -> str:
    return f"{moment:%A %Y-%m-%d at %H:%M}"
