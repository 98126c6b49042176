"""Which parts of GCC a commit changes, read from its ChangeLog entries and its changed paths."""

import re
from collections.abc import Collection, Iterator, Sequence
from enum import Flag, auto
from typing import NamedTuple

# "gcc/testsuite/ChangeLog:", "testsuite/", "[gcc/cp]", "fortran:"
SECTION = re.compile(r"\[?[\w+/.-]{1,80}(?:/|ChangeLog|\]):?|[\w+/-]{1,80}:")
# "* pt.cc, decl.cc (frob): Return early." A bullet in prose names no file.
ENTRY = re.compile(r"\* +(?=[\w+{-]{1,80}[./]\S|[\w+-]{1,80}(?::| \())([^:(\[<]*)[^:]*:?(.*)")
WITHOUT_STAR = re.compile(r"[\w/+-]{1,80}\.(?:cc?|h|md) \(\w+\): [A-Z]")
FILE_NAME = re.compile(r"[^\s,./]*[./][^\s,]+")
TEST_FILE = re.compile(
    r"\.(?:dg|target|old-deja|test|exp)\b|torture|c-c\+\+-common|testsuite/|^\d\d_[a-z_]+/"
)
# Authors forget a new heading after the test suite's entries.
IN_SOURCES = re.compile(r"[^/]*$|(?:config|cp|c-family|fortran|analyzer)/")
MANUAL_FILE = re.compile(r"(?:^|/)docs?/|\.(?:texi|rst|html|urls)$|(?:^|/)(?:README|NEWS)")
BOOKKEEPING_FILE = re.compile(r"(?:^|/)(?:ChangeLog[^/]*|DATESTAMP|MAINTAINERS)?$")
# "Fix typo" alone is as often a typo in code.
COMMENTS_ONLY = re.compile(
    r"""(?: fix | update | add | adjust | correct | improve | clarify | remove | reword | expand
          | tweak | extend | amend | drop | refresh )\w{0,3}
        (?:\s(?:up|an?|the|some|stale|outdated|obsolete|misleading|wrong|function|leading|FIXME
               |explanatory|(?:typos?|spelling|grammar|wording)\sin))*
        \s(?:comment(?:s|ary)?(?:\stypos?)?|whitespace|indentation|FIXME)
        (?:\s(?:about|on|above|before|explaining|for|in|of|to)\s(?:(?!\band\b)[^.;]){1,80})?
        (?:\s[\[(]PR[^\n]{1,40})? \.?
      | comment\s(?:fix(?:es)?|typos?|tweaks?|updates?|changes?\sonly)(?:\s\[PR[^\n]{1,40})?\.?""",
    re.VERBOSE | re.IGNORECASE,
)
SAME_AS_ABOVE = re.compile(r"(?:likewise|ditto|same|idem)\.?$", re.IGNORECASE)
NEW_FILE = re.compile(r"(?:new|add(?:ed)?)\b(?: (?:\w+ )?(?:test\w*|file)|\.|$)", re.IGNORECASE)
ADDS_TEST = re.compile(
    r"""\b(?:add(?:s|ed|ing)?|new|commit)\b(?:[ ]\S+){0,3}[ ](?:test(?:s|cases?)?|coverage)\b
      | (?:^|:[ ])(?:regression[ ])?test(?:[ ]?cases?)?[ ](?:for|from)\b""",
    re.VERBOSE | re.IGNORECASE,
)
ALSO_MENDS = re.compile(r"\b(?:and|,|;) add|(?:^|: )fix(?!ed)", re.IGNORECASE)
XFAILS = re.compile(r"(?<!remove )(?<!drop )(?<!un-)\b(?:xfail|dg-ice)", re.IGNORECASE)
TESTS_TAG = re.compile(r"(?:[\w+/-]{1,20}[:,] ?)?\[?testsuite\b", re.IGNORECASE)
MANUAL_TAG = re.compile(
    r"(?:[\w+/-]{1,20}[:,] ?)?\[?(?:docs?[:\],]|document(?:ation)?\b|\w+\.texi\b)", re.IGNORECASE
)
ABOUT_THE_CHANGELOG = re.compile(
    r"^ChangeLog:|^(?:fix|add|correct)\w*(?: \S+){0,2} ChangeLog", re.I
)
SUBJECT_TAGS = re.compile(r"(?:[\w+/., -]{1,30}: |\[[^\]\n]{1,30}\] ?){0,3}")

FAILING_TEST = re.compile(r"\bFAIL\b|\btest ?(?:case|suite)\b.{0,200}\bfail|\.(?:dg|target)/")
ABOUT_THE_MANUAL = re.compile(r"\b(?:(?:un)?document(?:ed|ation)|manual|docs?|\w+\.texi)\b", re.I)
ABOUT_A_COMMENT = re.compile(r"\b(?:typos?|stale|outdated|wrong)(?: in)?(?: an?)? comment", re.I)
COMPILER_FAULTS = ("ice-", "wrong-code", "rejects-valid", "accepts-invalid")


class SourcePart(Flag):
    """The parts of GCC's sources that a commit changes, or in which a bug lies.

    COMPILER includes the libraries and the build. NEW_TESTS also stands for an added `xfail`.
    """

    COMPILER = auto()
    MENDED_TESTS = auto()
    NEW_TESTS = auto()
    MANUAL = auto()
    COMMENTS = auto()


TESTS = SourcePart.MENDED_TESTS | SourcePart.NEW_TESTS


class ChangeLogEntry(NamedTuple):
    """One "* file (function): note" of a message, and the part that it changes."""

    part: SourcePart
    note: str


def changed_parts(subject: str, message: str, paths: Sequence[str] = ()) -> SourcePart:
    """What a commit changes. Its paths are believed first, then its entries, then its subject."""
    parts = SourcePart(0)
    for entry in changelog_entries(message):
        parts |= entry.part
    if by_path := {_part_of(path) for path in paths if not BOOKKEEPING_FILE.search(path)}:
        told, parts = parts, SourcePart(0)
        for part in by_path:
            # Only the entries tell a new test from a mended one, and a comment from code.
            finer = TESTS if part in TESTS else part | SourcePart.COMMENTS
            parts |= part if part is SourcePart.MANUAL else told & finer or part
    parts = parts or _part_in_subject(subject)
    # An old message has no subject of its own: its first entry stands in, and speaks for itself.
    is_title = parts is SourcePart.COMPILER and message.startswith(subject)
    if is_title and COMMENTS_ONLY.fullmatch(without_tags(subject)):
        return SourcePart.COMMENTS
    if parts in TESTS and (ADDS_TEST.search(subject) or XFAILS.search(subject)):
        return SourcePart.NEW_TESTS
    return parts


def parts_at_fault(component: str, keywords: Collection[str], summary: str) -> SourcePart:
    """The parts in which a change can fix a bug. A change to the compiler always can."""
    parts = SourcePart.COMPILER
    if component == "testsuite":
        parts |= TESTS
    if any(keyword.startswith(COMPILER_FAULTS) for keyword in keywords):
        return parts
    if "testsuite-fail" in keywords or (FAILING_TEST.search(summary) and "ICE" not in summary):
        parts |= SourcePart.MENDED_TESTS
    is_documentation = "documentation" in keywords or component in ("web", "documentation")
    if is_documentation or ABOUT_THE_MANUAL.search(summary):
        parts |= SourcePart.MANUAL
    if is_documentation or "internal-improvement" in keywords or ABOUT_A_COMMENT.search(summary):
        parts |= SourcePart.COMMENTS
    return parts


def changelog_entries(message: str) -> list[ChangeLogEntry]:
    """The entries of a message, in order. "Likewise" is replaced by the note that it repeats."""
    entries: list[ChangeLogEntry] = []
    for section, text in _entry_texts(message):
        found = ENTRY.match(text)
        if not found or BOOKKEEPING_FILE.match(found[1].strip()):
            continue
        note = found[2].strip()
        if entries and SAME_AS_ABOVE.match(note):
            note = entries[-1].note
        names = FILE_NAME.findall(found[1][:400]) or [found[1].strip()]
        parts = (_part_of(name if IN_SOURCES.match(name) else section + name) for name in names)
        part = min(parts, key=lambda each: each.value)
        if part in TESTS and (not note or NEW_FILE.match(note) or XFAILS.search(note)):
            part = SourcePart.NEW_TESTS
        elif part is SourcePart.COMPILER and COMMENTS_ONLY.fullmatch(note):
            part = SourcePart.COMMENTS
        entries.append(ChangeLogEntry(part, note))
    return entries


def without_tags(subject: str) -> str:
    """A subject without its leading "c++: " or "[AArch64] "."""
    return SUBJECT_TAGS.sub("", subject, count=1)


def _entry_texts(message: str) -> Iterator[tuple[str, str]]:
    """Each entry on one line, with "testsuite/" if it stands in the test suite's ChangeLog."""
    section, lines = "", list[str]()
    for line in (*map(str.strip, message.split("\n")), ""):
        line = f"* {line}" if not lines and WITHOUT_STAR.match(line) else line
        is_heading = not line.startswith("*") and bool(SECTION.fullmatch(line))
        if lines and (not line or is_heading or line.startswith("* ")):
            yield section, " ".join(lines)
            lines = []
        if is_heading:
            section = "testsuite/" if "testsuite" in line else ""
        elif lines or line.startswith("* "):
            lines.append(line)


def _part_of(path: str) -> SourcePart:
    if TEST_FILE.search(path):
        return SourcePart.MENDED_TESTS
    return SourcePart.MANUAL if MANUAL_FILE.search(path) else SourcePart.COMPILER


def _part_in_subject(subject: str) -> SourcePart:
    if XFAILS.search(subject) or (ADDS_TEST.search(subject) and not ALSO_MENDS.search(subject)):
        return SourcePart.NEW_TESTS
    if ABOUT_THE_CHANGELOG.search(subject):
        return SourcePart.COMMENTS
    if TESTS_TAG.match(subject):
        return SourcePart.MENDED_TESTS
    return SourcePart.MANUAL if MANUAL_TAG.match(subject) else SourcePart.COMPILER
