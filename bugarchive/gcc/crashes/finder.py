"""Every crash in a text: a comment, or a build log of many megabytes."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import fields, replace
from itertools import chain, pairwise

from bugarchive.gcc.crashes.crash import Crash, CrashKind
from bugarchive.gcc.crashes.excerpt import excerpt_around
from bugarchive.gcc.crashes.forms import UNDESCRIBED, read_mark
from bugarchive.gcc.crashes.marks import CrashForm, CrashMark, find_marks
from bugarchive.gcc.crashes.signature import masked, wording_of

MOST_CRASHES = 50
# These bound the work on a log in which everything crashes. The same ICE line is read more than
# once because the error above it or the backtrace below it may differ; prose less often.
MOST_READINGS = 400
READINGS_OF_ONE_LINE = 40
# Marks of these forms also stand inside an ICE's own text, within so many characters.
REACH = {CrashForm.DRIVER: 100, CrashForm.REENTERED: 40, CrashForm.BACKTRACE: 4000}


def find_crashes(text: str) -> list[Crash]:
    """The different crashes in `text`, in order; at most MOST_CRASHES."""
    marks = find_marks(text)
    first = next(marks, None)
    if first is None:
        return []
    crashes: list[Crash] = []
    for crash in _read_all(text, _leading(text, chain([first], marks))):
        add_crash(crashes, crash)
        if len(crashes) == MOST_CRASHES:
            break
    # "Internal compiler error." is often followed by a line that says where.
    return [crash for crash in crashes if crash.message != UNDESCRIBED] or crashes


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
    agree = all(ours == theirs for ours, theirs in details if ours and theirs)
    return agree and known.file == crash.file and wording_of(known) == wording_of(crash)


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


def _read_all(text: str, marks: Iterable[CrashMark]) -> Iterator[Crash]:
    readings: Counter[str] = Counter()
    budget, start, previous = MOST_READINGS, 0, None
    for mark, following in pairwise(chain(marks, [None])):
        assert mark is not None
        line = text[mark.end : mark.end + 120].partition("\n")[0]
        readings[line] += 1
        if readings[line] <= READINGS_OF_ONE_LINE:
            excerpt = excerpt_around(text, mark, start, following.start if following else len(text))
            crash = read_mark(mark, excerpt, text[mark.start : mark.end])
            if crash and not _is_echo(crash, previous, mark.start - start):
                yield crash
            readings[line] += 0 if crash else READINGS_OF_ONE_LINE // 4
            previous = crash
            budget -= 1
            if not budget:
                return
        start = mark.end


def _is_echo(crash: Crash, previous: Crash | None, distance: int) -> bool:
    """The compiler may abort after its report, which the driver then reports as another crash."""
    from_driver = crash.kind is CrashKind.SIGNAL and crash.source is None and not crash.frames
    return from_driver and crash.message == "Aborted" and previous is not None and distance < 4000
