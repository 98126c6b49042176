"""Every crash in a text: a comment, or a build log of many megabytes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from itertools import chain, pairwise

from bugarchive.gcc.crashes.crash import Crash, CrashKind
from bugarchive.gcc.crashes.excerpt import CHARACTERS_AFTER, CHARACTERS_BEFORE, excerpt_around
from bugarchive.gcc.crashes.forms import UNDESCRIBED, read_mark
from bugarchive.gcc.crashes.marks import CrashForm, CrashMark, find_marks, signs_in
from bugarchive.gcc.crashes.signature import masked, wording_of

MOST_CRASHES = 50
# These bound the work on a log in which everything crashes. The same ICE line is read more than
# once because the error above it or the backtrace below it may differ; prose less often.
MOST_READINGS = 400
READINGS_OF_ONE_LINE = 40
# Marks of these forms also stand inside an ICE's own text, within so many characters.
REACH = {CrashForm.DRIVER: 100, CrashForm.REENTERED: 40, CrashForm.BACKTRACE: 4000}


class CrashReader:
    """Reads a text of any size, one piece at a time, and keeps a bounded number of crashes."""

    def __init__(self) -> None:
        self._crashes: list[Crash] = []
        self._readings: Counter[str] = Counter()
        self._budget = MOST_READINGS
        self._previous: Crash | None = None
        self._window, self._unread = "", 0

    def feed(self, text: str) -> None:
        """A report near the end waits for the next piece, which may hold its backtrace."""
        self._window += text
        self._read_to(len(self._window) - CHARACTERS_AFTER)
        dropped = max(self._unread - CHARACTERS_BEFORE, 0)
        self._window, self._unread = self._window[dropped:], self._unread - dropped

    def crashes(self) -> list[Crash]:
        """The different crashes in order, once all the text is fed."""
        self._read_to(len(self._window))
        # "Internal compiler error." is often followed by a line that says where.
        return [crash for crash in self._crashes if crash.message != UNDESCRIBED] or self._crashes

    def _read_to(self, last: int) -> None:
        first, text, start = self._unread, self._window, 0
        self._unread = max(first, last)
        if last <= first or not self._has_room():
            return
        for mark, following in pairwise(chain(_leading(text, find_marks(text)), [None])):
            assert mark is not None
            if mark.start >= last or not self._has_room():
                return
            if mark.start >= first:
                self._read_at(text, mark, start, following.start if following else len(text))
            start = mark.end

    def _has_room(self) -> bool:
        return self._budget > 0 and len(self._crashes) < MOST_CRASHES

    def _read_at(self, text: str, mark: CrashMark, start: int, end: int) -> None:
        line = text[mark.end : mark.end + 120].partition("\n")[0]
        if self._readings[line] >= READINGS_OF_ONE_LINE:
            return
        crash = read_mark(mark, excerpt_around(text, mark, start, end), text[mark.start : mark.end])
        if crash and not _is_echo(crash, self._previous, mark.start - start):
            add_crash(self._crashes, crash)
        self._readings[line] += 1 if crash else 1 + READINGS_OF_ONE_LINE // 4
        self._previous = crash
        self._budget -= 1


def find_crashes(text: str) -> list[Crash]:
    """The different crashes in `text`, in order; at most MOST_CRASHES."""
    if len(text) < CHARACTERS_AFTER and not signs_in(text):
        return []
    reader = CrashReader()
    reader.feed(text)
    return reader.crashes()


def add_crash(crashes: list[Crash], crash: Crash) -> None:
    """Append `crash`, or, if it is a repeat, let it fill in what its earlier telling lacks."""
    for index, known in enumerate(crashes):
        if is_repeat(known, crash):
            lacking = [each.name for each in fields(Crash) if not getattr(known, each.name)]
            crashes[index] = replace(known, **{name: getattr(crash, name) for name in lacking})
            return
    crashes.append(crash)


def is_repeat(known: Crash, crash: Crash) -> bool:
    if (known.kind, known.function, known.line) != (crash.kind, crash.function, crash.line):
        return False
    details: list[tuple[object, object]] = [
        (masked(known.error), masked(crash.error)),
        (known.frames[:2], crash.frames[:2]),
        (known.insn, crash.insn),
    ]
    if not known.function:
        details.append((known.pass_name, crash.pass_name))
    if known.kind is CrashKind.SIGNAL and not (known.function or known.frames or crash.frames):
        # Only its place in the compiled code tells one bare segfault from another.
        details.append((_base_name(known.source), _base_name(crash.source)))
    agree = all(ours == theirs for ours, theirs in details if ours and theirs)
    return agree and known.file == crash.file and wording_of(known) == wording_of(crash)


def _base_name(source: str | None) -> str:
    return (source or "").replace("\\", "/").rpartition("/")[2]


def _leading(text: str, marks: Iterable[CrashMark]) -> Iterator[CrashMark]:
    """The marks that begin a report."""
    reported_at = None
    for mark in marks:
        if mark.form not in REACH:
            reported_at = mark.end
            yield mark
        elif reported_at is None or not _belongs(text, reported_at, mark):
            yield mark
        elif mark.form is CrashForm.BACKTRACE:
            reported_at = None


def _belongs(text: str, reported_at: int, mark: CrashMark) -> bool:
    if mark.start - reported_at >= REACH[mark.form]:
        return False
    return mark.form is not CrashForm.DRIVER or "\n" not in text[reported_at : mark.start]


def _is_echo(crash: Crash, previous: Crash | None, distance: int) -> bool:
    """The compiler may abort after its report, which the driver then reports as another crash."""
    from_driver = crash.kind is CrashKind.SIGNAL and crash.source is None and not crash.frames
    return from_driver and crash.message == "Aborted" and previous is not None and distance < 4000
