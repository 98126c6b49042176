"""Find the places in a text where a crash may be reported, without reading the rest of it."""

import heapq
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from bugarchive.gcc.crashes.translations import ENGLISH, Language, translations

# A terminal or a mailer may break a phrase anywhere, and a log then puts its prefix in the break.
BREAK = r"(?:[ \r]{0,2}\n[^\n]{0,48}?)??"
SPACE = r"(?:[ \u00a0]{0,3}|[ \r]{0,2}\n[^\n]{0,48}?)"


# Parts that many cues share: a text without one is spared a search for each of those.
ROOTS = ("ntern", "piler", "pila", "ignal", "progra", "memor", "rout", "error")


class CrashForm(Enum):
    """The ways in which a text can tell of a crash."""

    ICE = auto()
    ADA_BOX = auto()
    HIDDEN = auto()
    REENTERED = auto()
    DRIVER = auto()
    OUT_OF_MEMORY = auto()
    DEBUGGER = auto()
    BACKTRACE = auto()


@dataclass(frozen=True, slots=True)
class CrashMark:
    """The place of a phrase that may report a crash."""

    start: int
    end: int
    form: CrashForm
    language: Language


@dataclass(frozen=True, eq=False)
class Sign:
    """A pattern that is worth running only on a text which holds one of its cues."""

    form: CrashForm
    cues: tuple[str, ...]
    pattern: str
    language: Language = ENGLISH


def find_marks(text: str) -> Iterator[CrashMark]:
    """Every mark, in the order of the text."""
    marks = [_marks_of(sign, text) for sign in signs_in(text)]
    return heapq.merge(*marks, key=lambda mark: mark.start)


def signs_in(text: str) -> dict[Sign, None]:
    """The signs of which the text holds a cue, each once. Most texts have none."""
    # GCC's quotation marks are all that most English texts have beyond ASCII.
    is_plain = text.isascii() or text.replace("‘", "").replace("’", "").isascii()
    return {
        sign: None
        for root, cues in _cues_by_root(is_plain)
        if root in text
        for cue, sign in cues
        if cue in text
    }


def _marks_of(sign: Sign, text: str) -> Iterator[CrashMark]:
    for found in _compiled(sign).finditer(text):
        yield CrashMark(found.start(), found.end(), sign.form, sign.language)


@cache
def _compiled(sign: Sign) -> re.Pattern[str]:
    return re.compile(sign.pattern)


@cache
def _cues_by_root(ascii_only: bool) -> tuple[tuple[str, list[tuple[str, Sign]]], ...]:
    signs = [*_english_signs(), *(s for each in translations() for s in _translated_signs(each))]
    by_root = defaultdict(list)
    for sign in signs:
        for cue in sign.cues:
            if cue.isascii() or not ascii_only:
                by_root[next((root for root in ROOTS if root in cue), cue)].append((cue, sign))
    return tuple(by_root.items())


def _english_signs() -> Iterator[Sign]:
    # The test suite's "FAIL: x.c (internal compiler error)" says nothing about the crash.
    yield Sign(
        CrashForm.ICE, ("internal co", "piler error"), _breakable(ENGLISH.ice or "") + r"(?!\))"
    )
    # GCC 2 and 3 wrote "Internal compiler error in", "Internal error:" and "internal error--";
    # gfortran 4 wrote "Internal Error at (1):".
    yield Sign(
        CrashForm.ICE,
        ("Internal ", "internal error"),
        r"Internal\s{1,9}(?:[Cc]ompiler\s{1,9})?[Ee]rror(?: at \(1\))?|internal error(?=:|--)",
    )
    yield Sign(CrashForm.REENTERED, ("routines re-ent",), ENGLISH.reentered or "")
    yield Sign(CrashForm.ADA_BOX, ("GNAT BUG DETECTED",), "GNAT BUG DETECTED")
    yield Sign(
        CrashForm.HIDDEN, ("confused by", "earlier errors"), _breakable(ENGLISH.hidden or "")
    )
    yield Sign(
        CrashForm.DRIVER, ("signal termin", "ated program"), _breakable("terminated program")
    )
    yield Sign(
        CrashForm.OUT_OF_MEMORY,
        ("memory exhausted", "of memory alloc"),
        r"virtual memory exhausted|out of memory allocating \d",
    )
    yield Sign(
        CrashForm.DEBUGGER,
        ("received signal SIG", "stop reason = "),
        r"(?:received|stop reason =) signal SIG[A-Z]{3,4}|stop reason = EXC_BAD_ACCESS",
    )
    yield Sign(CrashForm.BACKTRACE, (" crash_signal",), r"0x[0-9a-f]{5,16} crash_signal")


def _translated_signs(language: Language) -> Iterator[Sign]:
    if phrase := language.ice:
        # One line break leaves one half whole.
        halves = phrase[: len(phrase) // 2].strip(), phrase[len(phrase) // 2 :].strip()
        yield Sign(CrashForm.ICE, halves, _breakable(phrase), language)
    if language.hidden:
        yield Sign(CrashForm.HIDDEN, (language.hidden,), re.escape(language.hidden), language)
    if language.reentered:
        yield Sign(
            CrashForm.REENTERED, (language.reentered,), re.escape(language.reentered), language
        )
    if driver := language.formats.get("%s signal terminated program %s"):
        words = driver.split("%s")[1]
        yield Sign(CrashForm.DRIVER, (words,), re.escape(words), language)


def _breakable(phrase: str) -> str:
    return SPACE.join(BREAK.join(map(re.escape, word)) for word in phrase.split())
