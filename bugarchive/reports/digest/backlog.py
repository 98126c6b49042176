"""What was open at a period's end: the regressions by branch, and the P1 bugs, silent or not."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import timedelta
from typing import overload

from msgspec import Struct
from msgspec.structs import replace

from bugarchive.archive.storage.stored_reports import stored_report
from bugarchive.reports.activity import active_between, last_activity
from bugarchive.reports.digest.lines import Line, plain_lines
from bugarchive.reports.open_regressions import BranchCount, OpenRegressions
from bugarchive.reports.past import mail_dates, states_of
from bugarchive.reports.past_filter import PastFilter
from bugarchive.reports.weeks import CalendarPeriod, moment_of, second_of

SILENCE = timedelta(weeks=2)


class BlockerSpan(Struct, frozen=True, array_like=True):
    """The span in which a P1 bug was open."""

    id: int
    bug_id: int


@dataclass(frozen=True, slots=True)
class Backlog:
    """The part of a digest that reads every open regression. `Digest` explains `first_seen`."""

    counts: list[BranchCount]
    first_seen: int
    blockers: list[BlockerSpan]
    silent_keys: set[int]


@dataclass(frozen=True)
class Blockers(Sequence[Line]):
    """The lines of the open P1 bugs, the most urgent first.

    There may be thousands, most of them only numbered, so a line is read when it is asked for.
    """

    rows: Sequence[BlockerSpan]
    silent_keys: Set[int]
    tracker: str
    end: int

    def silent(self) -> "Blockers":
        rows = [row for row in self.rows if row.bug_id in self.silent_keys]
        return Blockers(rows, self.silent_keys, self.tracker, self.end)

    def __len__(self) -> int:
        return len(self.rows)

    def __iter__(self) -> Iterator[Line]:
        return iter(self[:])

    @overload
    def __getitem__(self, index: int) -> Line: ...

    @overload
    def __getitem__(self, index: slice) -> list[Line]: ...

    def __getitem__(self, index: int | slice) -> Line | list[Line]:
        if isinstance(index, int):
            return self._read([self.rows[index]])[0]
        return self._read(self.rows[index])

    def _read(self, rows: Sequence[BlockerSpan]) -> list[Line]:
        silent = self.silent_keys & {row.bug_id for row in rows}
        active = last_activity(silent, self.end)
        return [
            replace(line, last_activity=active.get(key), is_silent=key in silent)
            for line in plain_lines(states_of(rows, self.tracker), moment_of(self.end))
            for key in [line.bug.key]
        ]


def regressions_in_period(
    period: CalendarPeriod, tracker: str, past_filter: PastFilter
) -> OpenRegressions:
    return OpenRegressions(tracker, second_of(period.start), second_of(period.end), past_filter)


def backlog_name(period: CalendarPeriod, tracker: str) -> str:
    return f"backlog {period} {tracker}"


def backlog_of(period: CalendarPeriod, tracker: str, past_filter: PastFilter) -> Backlog:
    if not past_filter.query and (stored := stored_report(backlog_name(period, tracker), Backlog)):
        return stored
    regressions = regressions_in_period(period, tracker, past_filter)
    rows = [BlockerSpan(row.id, row.bug_id) for row in regressions.standing("P1") if row.status]
    mail, silent = mail_dates(tracker), set()
    # Only where the archive has mail of the two weeks can it tell that a bug had none.
    if rows and mail and (cutoff := min(period.end, mail.last) - SILENCE) >= mail.first:
        active = active_between(second_of(cutoff), second_of(period.end))
        silent = {row.bug_id for row in rows} - active
    return Backlog(regressions.counts(), regressions.first_seen_open(), rows, silent)
