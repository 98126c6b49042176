"""The P1 bugs that were open at a period's end, and which of them had gone silent."""

from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from datetime import timedelta
from typing import overload

from msgspec.structs import replace

from bugarchive.reports.activity import active_between, last_activity
from bugarchive.reports.digest.lines import Line, plain_lines
from bugarchive.reports.open_regressions import OpenRegressions
from bugarchive.reports.past import MailDates, SpanRow, states_of
from bugarchive.reports.weeks import CalendarPeriod, moment_of, second_of

SILENCE = timedelta(weeks=2)


@dataclass(frozen=True)
class Blockers(Sequence[Line]):
    """The lines of the open P1 bugs, the most urgent first.

    There may be thousands, most of them only numbered, so a line is read when it is asked for.
    """

    rows: Sequence[SpanRow]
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

    def _read(self, rows: Sequence[SpanRow]) -> list[Line]:
        silent = self.silent_keys & {row.bug_id for row in rows}
        active = last_activity(silent, self.end)
        return [
            replace(line, last_activity=active.get(key), is_silent=key in silent)
            for line in plain_lines(states_of(rows, self.tracker), moment_of(self.end))
            for key in [line.bug.key]
        ]


def open_blockers(
    regressions: OpenRegressions, period: CalendarPeriod, tracker: str, mail: MailDates | None
) -> Blockers:
    """The P1 bugs that were open at the period's end."""
    rows = [row for row in regressions.standing("P1") if row.status]
    end, silent = second_of(period.end), set()
    # Only where the archive has mail of the two weeks can it tell that a bug had none.
    if rows and mail and (cutoff := min(period.end, mail.last) - SILENCE) >= mail.first:
        silent = {row.bug_id for row in rows} - active_between(second_of(cutoff), end)
    return Blockers(rows, silent, tracker, end)
