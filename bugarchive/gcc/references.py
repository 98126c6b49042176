"""References to GCC's bugs in running text. GCC calls a bug a PR, a problem report."""

import re
from dataclasses import dataclass

REACH = 40

# Each pattern begins with a literal, which is what makes a search through plain text fast.
COMPONENT = r"(?:[a-zA-Z][\w+-]{0,24}/)"
NUMBER = r"([1-9]\d{1,6})(?![\w%]|[.-]\w|-\d)"
WORDS = (
    re.compile(rf"PR(?<![\w/.=-]PR)s?(?:\s?#?|/|-){COMPONENT}?{NUMBER}"),
    re.compile(rf"pr(?<![\w/.=%$<-]pr)(?:\s{COMPONENT}|\s?#?)(?=\d{{4}}){NUMBER}(?![:(/])"),
    re.compile(rf"bug(?<![\w/.-]bug)\s(?:#\s?|{COMPONENT})?{NUMBER}"),
    re.compile(rf"Bug(?<![\w/.-]Bug)\s(?:#\s?|{COMPONENT})?{NUMBER}"),
)
# The second of "PR123/PR456".
AFTER_SLASH = re.compile(rf"PR(?<=\d/PR){NUMBER}")
_BY_OPENING = [(each.pattern.partition("(")[0], each) for each in (*WORDS, AFTER_SLASH)]
LINK = re.compile(
    r"""(?:https?://)? gcc\.gnu\.org/ (?: (?:PR|pr) | bugzilla/(?:show_bug\.cgi\?id=)? )
        ([1-9]\d{0,6}) \b (?:\#c\d+)?""",
    re.VERBOSE,
)
# "LLVM PR12345", "Debian bug #861735", "binutils PR ld/4242"
OTHER_TRACKER = re.compile(
    r"""\b(?: llvm | clang | binutils | gdb | glibc | newlib | sourceware | debian | ubuntu | gentoo
            | fedora | red\s?hat | suse | launchpad | mozilla | firefox | chromium | kernel | github
            | (?:free|net|open)bsd | upstream | rust | python )
        (?:'s)? (?:\sbugzilla)? [\s:(]{1,2}$""",
    re.VERBOSE | re.IGNORECASE,
)
# Binutils and GDB also write "PR component/number".
OTHER_COMPONENT = re.compile(r"\s(?:ld|gas|gold|binutils|gdb|libc|bfd)/")


@dataclass(frozen=True, slots=True)
class BugReference:
    """A bug's number, and where a text names it."""

    number: int
    start: int
    end: int


def find_bug_references(text: str) -> list[BugReference]:
    """The bugs that a text names, in order. A file name such as `pr4242.c` is not a reference."""
    found = [
        match
        for opening, pattern in _BY_OPENING
        if opening in text
        for match in pattern.finditer(text)
        if not OTHER_COMPONENT.search(match[0])
        and not OTHER_TRACKER.search(text, max(0, match.start() - REACH), match.start())
    ]
    if "gcc.gnu.org/" in text:
        found += LINK.finditer(text)
    found.sort(key=re.Match.start)
    return [BugReference(int(match[1]), *match.span()) for match in found]


def bug_numbers(text: str) -> set[int]:
    """The numbers of the bugs that a text names."""
    return {reference.number for reference in find_bug_references(text)}
