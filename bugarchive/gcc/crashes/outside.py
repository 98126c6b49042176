"""Builds that died outside GCC: killed, or by a crash of the linker or of another compiler.

Only logs are read for these. In a bug's comment they are no crash of that bug.
"""

import re
from collections.abc import Iterator
from functools import cache
from itertools import islice

from bugarchive.gcc.crashes.context import PROGRAM
from bugarchive.gcc.crashes.crash import Cause, Crash, CrashKind
from bugarchive.gcc.crashes.excerpt import LONGEST_LEAD, plain_lines, strip_prefix
from bugarchive.gcc.crashes.messages import SIGNAL, signal_crash
from bugarchive.gcc.crashes.translations import signal_in_english, translations

# A cue such as "137" can stand on every line of a log.
MOST_LINES_OF_A_CUE = 2000
LAST_CHARACTERS = 4000
KILLED = signal_crash("Killed")
OUT_OF_MEMORY = Crash("out of memory", kind=CrashKind.ENVIRONMENT, cause=Cause.OUT_OF_MEMORY)
CUES = (
    *(" 137", "=137", "(137)", "SIGKILL", "OOMKilled", "illed", "Terminated", "signal "),
    *(
        "limit exceeded",
        "of memory",
        "memory exhausted",
        "allocate memory",
        "BFD ",
        "nternal error",
    ),
    *("nternal linker", "PLEASE submit", "command failed due", "LLVM ERROR"),
    *("*** ", "collect2", " cc1", " f951", " lto1"),
)


def _crash_of(program: str, cause: Cause) -> Crash:
    return Crash(f"{program} crashed", kind=CrashKind.ENVIRONMENT, cause=cause)


# A shell gives 128 plus the number of the signal that ended a command: 9 kills, 15 terminates.
EXIT_BY_KILL = r"""
      \*\*\*[ ] (?:\[.*\][ ])? \S{2,20}[ ] (?:137|143) \s*$     # make: *** [a.o] Error 137
    | (?i: \b(?:exit(?:ed)?|returned|non-zero|failed[ ]with) [\w -]{0,20}? | \[code )
      [ :=(]{1,3} 137 \b (?![ ]?[\w/])                          # exited with code 137
    | signal:?[ ](?:9\b|killed|SIGKILL) | \(SIGKILL\) | \bOOMKilled\b(?!\W+false)
    | Subprocess[ ]killed | [Oo]ut[ ]of[ ]memory:[ ]Kill
"""
# Each with what it means. The first that fits a line counts.
LINE_SIGNS = tuple(
    (re.compile(pattern, re.VERBOSE), crash)
    for pattern, crash in (
        (rf"{EXIT_BY_KILL} | terminated[ ]with[ ]signal[ ](?:1|2|15)\b", KILLED),
        (
            # ld: final link failed: memory exhausted        LLVM ERROR: out of memory
            r"""\b (?: ld(?:\.\w+)? | as | g?make(?:\[\d+\])? | collect2 | cc1\w* | lto1 | ninja
                     | LLVM[ ]ERROR )
                :[ ].* (?:out[ ]of[ ]memory|memory[ ]exhausted|[Cc]annot[ ]allocate[ ]memory)""",
            OUT_OF_MEMORY,
        ),
        (
            # as: BFD (GNU Binutils) 2.40 assertion fail    a.s:8: Internal error in f at gas/x.c:9.
            r"""\bas:[ ]BFD[ ].*(?:assertion[ ]fail|internal[ ]error)
              | (?:\.[sS]|input\}) (?::\d+)? :[ ]Internal[ ]error
              | Internal[ ]error.*[ /]gas/""",
            _crash_of("the assembler", Cause.OTHER_PROGRAM),
        ),
        (
            r"""\bld(?:\.\w+)?[ ]terminated[ ]with[ ]signal
              | BFD[ ].*(?:assertion[ ]fail|internal[ ]error)
              | \b(?:ld(?:\.\w+)?|gold|mold):[ ](?:\w+:[ ])?internal[ ](?:linker[ ])?error
              | linker[ ]command[ ]failed[ ]due[ ]to[ ]signal""",
            _crash_of("the linker", Cause.OTHER_PROGRAM),
        ),
        (
            r"""PLEASE[ ]submit[ ]a[ ]bug[ ]report[ ]to | frontend[ ]command[ ]failed[ ]due
              | LLVM[ ]ERROR:""",
            _crash_of("a program of LLVM", Cause.OTHER_COMPILER),
        ),
    )
)
# What stands before the bare name of a signal, in any language:
# make: *** [a.o] Killed      sh: line 1: 4021 Killed  g++ -c a.cc      ld ... signal 9 [Killed]
BEFORE_SIGNAL = re.compile(
    r"\*\*\* (?:\[.*\] )?|: +\d{1,8} +|unable to execute command: |\w \d\d? \["
)
QUOTED_SOURCE = re.compile(r"\d+ \| ")


def deaths_outside(text: str) -> list[Crash]:
    """Each different way in which the text says that something else than GCC failed."""
    found = (_death_on(line) for line in _lines_with_cues(text))
    return list(dict.fromkeys(filter(None, found)))


def _death_on(raw_line: str) -> Crash | None:
    line = strip_prefix(plain_lines(raw_line)[0]).strip()
    if QUOTED_SOURCE.match(line):
        return None
    # The shell prints the name alone, and the driver prints it with the compiler's own name.
    is_drivers = PROGRAM.search(line) and any(name in line for name in _words_for_killed())
    if is_drivers or line.removesuffix(": 9") in _words_for_killed():
        return KILLED
    for lead in BEFORE_SIGNAL.finditer(line):
        signal = SIGNAL.match(signal_in_english(line[lead.end() :]))
        name = (signal and signal["name"]) or ""
        if name[:1].isupper() and (crash := signal_crash(name)).cause:
            return crash
    return next((crash for sign, crash in LINE_SIGNS if sign.search(line)), None)


def _lines_with_cues(text: str) -> Iterator[str]:
    spans = {span for cue in CUES for span in islice(_spans(cue, text), MOST_LINES_OF_A_CUE)}
    # A search for each language's word is dear. The shell's bare word ends a log, and every other
    # line with one has a cue.
    ending = max(len(text) - LAST_CHARACTERS, 0)
    spans.update(span for word in _words_for_killed() for span in _spans(word, text, ending))
    return (text[start:end] for start, end in sorted(spans))


def _spans(cue: str, text: str, since: int = 0) -> Iterator[tuple[int, int]]:
    found = text.find(cue, since)
    while found >= 0:
        first, last = max(found - LONGEST_LEAD, 0), min(found + LONGEST_LEAD, len(text))
        start = max(text.rfind("\n", first, found), text.rfind("\r", first, found)) + 1 or first
        end = text.find("\n", found, last)
        yield start, (end := last if end < 0 else end)
        found = text.find(cue, end)


@cache
def _words_for_killed() -> tuple[str, ...]:
    return ("Killed", *filter(None, (each.signals.get("Killed") for each in translations())))
