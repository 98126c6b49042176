"""The regressions of a week or a month, computed from the bugs as they then stood."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum

from msgspec.structs import replace

from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.writing import database_time
from bugarchive.fold.news import News
from bugarchive.gcc.markers import branch_order
from bugarchive.reports.activity import EventRow, MassEdit, events_between, mass_edits
from bugarchive.reports.digest.backlog import Blockers, backlog_of
from bugarchive.reports.digest.covering import Covered, Covering, covering_of
from bugarchive.reports.digest.lines import Line, full_lines, most_urgent_first, together_by_culprit
from bugarchive.reports.digest.yours import Yours
from bugarchive.reports.open_regressions import BranchCount
from bugarchive.reports.past import (
    ALL_COLUMNS,
    BUG_OF_TRACKER,
    OF_TRACKER,
    BugState,
    MailDates,
    mail_dates,
    span_rows,
    stands_at,
    state_of,
    tracker_bits,
)
from bugarchive.reports.past_filter import PastFilter
from bugarchive.reports.weeks import CalendarPeriod, Week, second_of

NEW = News.FILED | News.MARKED
LEAVING = (News.FIXED | News.CLOSED | News.NARROWED).value
FILED = f"""SELECT COUNT(*) FROM archive_bug WHERE first_mail >= ? AND first_mail < ? AND opened < ?
    AND {BUG_OF_TRACKER}"""


class Part(StrEnum):
    """A section of a digest, by its name in an address."""

    OPEN_P1 = "open-p1"
    NEW = "new"
    FIXED = "fixed"
    PARTLY_FIXED = "partly-fixed"
    CLOSED = "closed"
    REOPENED = "reopened"
    BISECTED = "bisected"
    RAISED = "raised"
    SILENT = "silent"


@dataclass(frozen=True, slots=True)
class Digest:
    """What happened to one tracker's regressions in a period, and how they stood at its end.

    `first_seen` counts the open regressions whose first mail here, in mid-life, is this period's.
    `filed` counts all bugs that were filed in it, marked or not. `doubts` name the values of the
    query that can match nothing.
    """

    period: CalendarPeriod
    tracker: str
    query: str
    mail: MailDates | None
    covering: Covering
    doubts: Sequence[str]
    counts: Sequence[BranchCount]
    first_seen: int
    filed: int
    parts: Mapping[Part, Sequence[Line]]
    mass_edits: Sequence[MassEdit]
    touched: Mapping[int, BugState]
    yours: Yours | None = None

    @property
    def has_news(self) -> bool:
        return any(self.parts[part] for part in Part if part not in (Part.OPEN_P1, Part.SILENT))

    @property
    def is_quiet(self) -> bool:
        """Whether the archive has mail of the period, and none of it is news."""
        has_news = self.has_news or (self.yours and self.yours.has_news)
        return not has_news and self.covering.covered is not Covered.NOT_AT_ALL


def periodic_digest(
    period: CalendarPeriod, tracker: str, query: str = "", doubts: Sequence[str] = ()
) -> Digest:
    past_filter = PastFilter(query)
    backlog = backlog_of(period, tracker, past_filter)
    start, end = second_of(period.start), second_of(period.end)
    events = events_between(start, end, tracker)
    touched = _touched(events, period, tracker, past_filter)
    mail = mail_dates(tracker)
    open_p1 = Blockers(backlog.blockers, backlog.silent_keys, tracker, end)
    times = map(database_time, (period.start, period.end, period.end))
    return Digest(
        period=period,
        tracker=tracker,
        query=past_filter.query,
        mail=mail,
        covering=covering_of(period, tracker),
        doubts=doubts,
        counts=backlog.counts,
        first_seen=backlog.first_seen,
        filed=fixed_sql.value(FILED, *times, tracker_bits(tracker)),
        parts={
            Part.OPEN_P1: open_p1,
            **_sort_into_parts(_news_lines(events, touched, period)),
            Part.SILENT: open_p1.silent(),
        },
        mass_edits=mass_edits(events, set(touched)),
        touched=touched,
    )


def latest_period(mail: MailDates, kind: type[CalendarPeriod] = Week) -> CalendarPeriod:
    """The last full week or month that the archive has mail of; this one, if it has no other."""
    return max(kind.of(mail.first), min(kind.last_full(), kind.of(mail.last)))


def _touched(
    events: Sequence[EventRow], period: CalendarPeriod, tracker: str, past_filter: PastFilter
) -> dict[int, BugState]:
    """The states at the week's end. A bug that a fix took out of the search still belongs in it."""
    start, end = second_of(period.start), second_of(period.end)
    had_events = "bug_id IN (SELECT bug_id FROM archive_event WHERE date >= ? AND date < ?)"
    standing = f"{had_events} AND until >= ? AND since < ? AND {OF_TRACKER}"
    rows = span_rows(ALL_COLUMNS, standing, start, end, start, end, tracker_bits(tracker))
    exits = {(event.bug_id, event.date) for event in events if event.news & LEAVING}
    wanted = {
        row.bug_id
        for row in rows
        if (stands_at(row, end) or (row.bug_id, row.until) in exits) and past_filter.accepts(row)
    }
    last = (row for row in rows if row.bug_id in wanted and stands_at(row, end))
    return {row.bug_id: state_of(row, tracker) for row in last}


def _news_lines(
    events: Iterable[EventRow], touched: Mapping[int, BugState], period: CalendarPeriod
) -> tuple[Line, ...]:
    news: dict[int, int] = defaultdict(int)
    dropped: dict[int, set[str]] = defaultdict(set)
    telling, narrowed = ~News.RENAMED_UNSEEN.value, News.NARROWED.value
    for event in events:
        if event.news & telling and event.bug_id in touched:
            news[event.bug_id] |= event.news
            if event.news & narrowed:
                dropped[event.bug_id].update(event.detail.split("/"))
    return most_urgent_first(
        replace(
            line,
            news=News(news[line.bug.key]),
            dropped=tuple(sorted(dropped[line.bug.key] - {*line.bug.branches}, key=branch_order)),
        )
        for line in full_lines([touched[key] for key in news], period.end)
    )


def _sort_into_parts(lines: Sequence[Line]) -> dict[Part, tuple[Line, ...]]:
    def having(news: News, unless: News = News(0)) -> tuple[Line, ...]:  # noqa: B008
        wanted, unwanted = int(news), int(unless)  # Flags are ten times as slow to combine.
        return tuple(e for e in lines if wanted & int(e.news) and not unwanted & int(e.news))

    # The line of a new or fixed regression already shows its priority and its culprit.
    bisected = having(News.BISECTED, unless=NEW | News.FIXED | News.CLOSED)
    raised = having(News.RAISED, unless=NEW)
    return {
        Part.NEW: together_by_culprit(having(NEW)),
        Part.FIXED: having(News.FIXED),
        Part.PARTLY_FIXED: tuple(filter(_is_partly_fixed, having(News.NARROWED | News.COMMITTED))),
        Part.CLOSED: having(News.CLOSED, unless=News.FIXED),
        Part.REOPENED: having(News.REOPENED),
        Part.BISECTED: together_by_culprit(
            line for line in bisected if line.culprits and line.bug.is_regression
        ),
        Part.RAISED: tuple(line for line in raised if line.bug.priority == "P1"),
    }


def _is_partly_fixed(line: Line) -> bool:
    return line.bug.is_open is not False and bool(line.dropped or (line.fixes and line.unfixed))
