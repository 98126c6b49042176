"""Read what follows "internal compiler error:"."""

import re
from collections.abc import Iterator
from itertools import product

from bugarchive.gcc.crashes.crash import Cause, Crash, CrashKind
from bugarchive.gcc.crashes.excerpt import LogExcerpt
from bugarchive.gcc.crashes.translations import ENGLISH, Language, signal_in_english

LONGEST_MESSAGE = 500
LONGEST_FREE_TEXT = 300
MOST_WRAPS = 3
NARROWEST_WRAP = 58

FUNCTION = r"(?:operator ?[^\s,]{1,12}(?: \w{1,20})?|[A-Za-z_~][\w:~]{0,99}(?:<[^\n]{1,80}?>)?)"
SOURCE_FILE = r"(?:[A-Za-z]:)?[\w./\\+-]{1,200}?\.(?:cc|cpp|c|h|md|def|inc|pd|y|l|ad[bs]|d|mod)"
# The digits may run into the first frame's address where line breaks were lost.
LINE_NUMBER = r"\d{1,6}?(?=0x[0-9a-f]{4}|\D|$)"
# in tsubst_copy, at cp/pt.c:14720          in `output_die' at dwarf2out.c:5426
SITE = re.compile(
    rf"""(?:^|(?<=[\s,)'’]))in\s+[`'‘]?(?P<function>{FUNCTION})['’]?(?:,\s*|\s+)at\s+"""
    rf"""(?P<file>{SOURCE_FILE}): ?(?P<line>{LINE_NUMBER})"""
)
# The same with a space lost, or half translated: "inmake_edges, atcfgbuild.c:327".
MANGLED_SITE = re.compile(
    rf"in ?[`'‘]?(?P<function>{FUNCTION})['’]?,? (?:at ?|\S{{1,4}} )"
    rf"(?P<file>{SOURCE_FILE}):(?P<line>{LINE_NUMBER})"
)
# A site in a wording that the catalogues lack: a function, a word or two, a file and a line.
FOREIGN_SITE = re.compile(
    rf"(?<![!-~])(?P<function>[a-z]\w{{2,99}})(?:\s?[^\x00-\x7f]{{1,5}}\s?|, (?:\S{{1,5}} )?)"
    rf"(?P<file>{SOURCE_FILE}):(?P<line>{LINE_NUMBER})",
    re.ASCII,
)
# Functions of GCC whose names have no underscore, and so look like words. No other has the name.
ONE_WORD = (
    r"(?:tsubst|unify|joust|grokdeclarator|grokfndecl|grokfield|grokparms|pushdecl|poplevel"
    r"|pushtag|comptypes|build[1-5]|subst)"
)
# A site that somebody cut short or retyped: "in tsubst_copy", "in unify, at cp/pt.cc".
PARTIAL_SITE = re.compile(
    rf"""(?P<detail>.*?[ ])?? in[ ] [`'‘]?
         (?P<function> (?=\S*(?:_|::)|{ONE_WORD}\b|\S+,[ ]at\b) {FUNCTION} ) (?:\(\))? ['’]?
         (?: ,?[ ]at (?: [ ](?P<file>{SOURCE_FILE})\b .* | [ ]\S* )? | [ ,.…]* ) $""",
    re.VERBOSE,
)
GCC_FOLDER = re.compile(r"^(?:.*/)?gcc/|^(?:\.{1,2}/)+")
CHECK = re.compile(r"(?:tree|gimple|RTL|RTL flag|'?lang_\*'?) check:|vector VEC")
VERIFIER = re.compile(r"[`'‘]?((?:\w{1,30}::)?verify\w{0,40})['’]? failed")
SIGNAL = re.compile(
    r"""(?: program[ ]\S{1,40}[ ]got[ ]fatal[ ]signal[ ](?P<number>\d{1,2})
      | (?P<name> segmentation[ ]?fault | aborted | abort[ ]trap | abort$ | illegal[ ]instruction
          | bus[ ]error | floating[ -]point[ ]exception | arithmetic[ ]exception
          | trace/(?:breakpoint|BPT)[ ]trap | killed | terminated | interrupt\b | hangup
          | (?:CPU[ ]?time|file[ ]?size)[ ]limit[ ]exceeded ) )""",
    re.VERBOSE | re.IGNORECASE,
)
SIGNAL_NUMBERS = {"4": "Illegal instruction", "6": "Aborted", "9": "Killed", "10": "Bus error"}
SIGNAL_NUMBERS |= {"8": "Floating point exception", "11": "Segmentation fault"}
SIGNAL_SPELLINGS = {
    "Abort": "Aborted",
    "Abort trap": "Aborted",
    "Segmentationfault": "Segmentation fault",
    "Arithmetic exception": "Floating point exception",
    "Floating-point exception": "Floating point exception",
    "Cpu time limit exceeded": "CPU time limit exceeded",
}
STOPPING_SIGNALS = ("Killed", "Terminated", "Interrupt", "Hangup")
REENTERED = "Error reporting routines re-entered"
KNOWN_TEXT = re.compile(
    r"""unexpected[ ](?:expression|AST)[ ](?:.{1,200}?[ ])?of[ ]kind[ ]\w+
      | canonical[ ]types[ ]differ[ ]for[ ]identical[ ]types
      | same[ ]canonical[ ]type[ ]node[ ]for[ ]different[ ]types
      | SSA[ ]corruption | gimplification[ ]failed | unspellable[ ]token[ ]\w+
      | [Ee]rror[ ]reporting[ ]routines[ ]re-entered
      | [Mm]ax(?:imum|\.)[ ]number[ ]of[ ](?:LRA|generated)[ ][a-z ]{1,40}[ ]achieved
      | \b[a-z]\w{0,30}_\w{1,40}[ ]?\(\):[ ][A-Za-z][\w ']{1,80}""",
    re.VERBOSE,
)
LTO_MISMATCH = re.compile(r"original not compressed with zstd|compiler does not support ZSTD")
# Not a source excerpt, a frame, a diagnostic or a new sentence such as the footer.
CONTINUATION = re.compile(
    r"(?![A-Z][a-z]|0x|\S{1,200}: |libbacktrace|\d+ \|)[\w'‘`(<:,*&’][^|]*$", re.ASCII
)


def read_known_form(excerpt: LogExcerpt, language: Language) -> Crash | None:
    """The crash after the mark, with whatever of it was wrapped onto the next lines."""
    texts = list(_unwrapped(excerpt))
    for text in texts:
        if crash := recognise(text, language):
            return crash
    fits = [MANGLED_SITE.match(text) for text in texts]
    if language is not ENGLISH:
        fits += map(FOREIGN_SITE.search, texts)
    # A wrap inside the function's name leaves a shorter name that fits as well.
    found = max(filter(None, fits), key=lambda f: len(f["function"]), default=None)
    if found:
        return site_crash(found["function"], found["file"], int(found["line"]))
    return _partial_site(next(filter(None, texts), ""))


def _partial_site(text: str) -> Crash | None:
    found = PARTIAL_SITE.match(text)
    detail = (found["detail"] or "").strip() if found else ""
    if not found or (detail and not CHECK.match(detail)):
        return None
    return site_crash(found["function"], found["file"], None, detail)


def read_free_text(excerpt: LogExcerpt, language: Language) -> Crash:
    pieces, width = [excerpt.rest], excerpt.width
    for line in excerpt.after[:MOST_WRAPS]:
        if not _continues(line, width, after_text=bool(_tidy(pieces[-1]))):
            break
        pieces.append(line)
        width = len(line)
    texts = [language.to_english(_tidy(joint.join(pieces))) for joint in _joints(excerpt)]
    message = max(texts, key=_known_length)[:LONGEST_FREE_TEXT]
    return Crash(
        message,
        kind=CrashKind.CHECK if CHECK.match(message) else CrashKind.OTHER,
        cause=Cause.LTO_MISMATCH if LTO_MISMATCH.match(message) else None,
    )


def recognise(text: str, language: Language = ENGLISH) -> Crash | None:
    """The crash, if `text` has one of the forms that only a compiler prints."""
    text = signal_in_english(language.to_english(text))
    if found := SIGNAL.match(text):
        return signal_crash(found["name"] or SIGNAL_NUMBERS.get(found["number"], found[0]))
    if found := VERIFIER.match(text):
        return Crash(f"{found[1]} failed", kind=CrashKind.VERIFIER)
    found = SITE.search(text)
    if not found:
        return None
    detail = text[: found.start()].strip()
    return site_crash(found["function"], found["file"], int(found["line"]), detail)


def site_crash(function: str | None, file: str | None, line: int | None, detail: str = "") -> Crash:
    file = GCC_FOLDER.sub("", file.replace("\\", "/")) if file else None
    position = f"{file}:{line}" if line else file
    site = ", ".join(filter(None, (function and f"in {function}", file and f"at {position}")))
    kind = CrashKind.CHECK if CHECK.match(detail) else CrashKind.ASSERTION
    return Crash(f"{detail} {site}".strip(), function, file, line, kind=kind)


def signal_crash(name: str) -> Crash:
    name = SIGNAL_SPELLINGS.get(name.capitalize(), name.capitalize())
    if name in STOPPING_SIGNALS:
        return Crash(name, kind=CrashKind.ENVIRONMENT, cause=Cause.KILLED)
    if name.endswith("limit exceeded"):
        return Crash(name, kind=CrashKind.ENVIRONMENT, cause=Cause.RESOURCE_LIMIT)
    return Crash(name, kind=CrashKind.SIGNAL)


def _joints(excerpt: LogExcerpt) -> tuple[str, str]:
    """Mail breaks a line at a space and drops it; a terminal breaks anywhere. Likelier first."""
    return ("", " ") if excerpt.is_cut else (" ", "")


def _known_length(message: str) -> int:
    known = KNOWN_TEXT.match(message)
    return len(known[0].replace(" ", "")) if known else 0


def _unwrapped(excerpt: LogExcerpt) -> Iterator[str]:
    """Each way to rejoin the lines, fewest first."""
    pieces = [excerpt.rest[:LONGEST_MESSAGE]]
    for line in excerpt.after[:MOST_WRAPS]:
        if not line.strip():
            break
        # One space may be the message's own; more are the log's indent.
        pieces.append((line.lstrip() if line.startswith("  ") else line)[:LONGEST_MESSAGE])
    for count in range(1, len(pieces) + 1):
        # A line of digits alone is the end of a line number.
        ending = "".join(piece for piece in pieces[count : count + 1] if piece.strip().isdecimal())
        for joints in product(_joints(excerpt), repeat=count - 1):
            text = "".join(a + b for a, b in zip(("", *joints), pieces, strict=False))
            yield _tidy(text.rstrip() + ending.strip())


def _continues(line: str, width: int, *, after_text: bool) -> bool:
    """Whether `line` is the rest of a message whose last line was `width` long."""
    if not line.strip() or "Please submit" in line:
        return False
    if not after_text:
        return not (line.rstrip().endswith(":") or "for instructions" in line)
    wrapped = width + len(line.partition(" ")[0]) >= NARROWEST_WRAP
    return wrapped and ": " not in line and bool(CONTINUATION.match(line) or line[0].islower())


def _tidy(text: str) -> str:
    return " ".join(text[:LONGEST_MESSAGE].split()).lstrip(":：-., ")
