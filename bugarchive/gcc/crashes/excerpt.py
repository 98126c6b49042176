"""The lines around a mark, freed of what terminals, build tools and mailers add to them."""

import re
from dataclasses import dataclass
from itertools import takewhile

from bugarchive.gcc.crashes.marks import CrashMark

# A verifier may dump pages of GIMPLE between its error and the ICE line.
CHARACTERS_BEFORE = 12_000
CHARACTERS_AFTER = 12_000
LINES_EACH_WAY = 150
LONGEST_LEAD = 400
TERMINAL_WIDTHS = frozenset({80, 100, 120, 132})

TERMINAL_CODE = re.compile(
    r"""
    (?:\x1b|\^\[|␛|\ufffd|\\(?:033|e|x1[bB]|u001[bB])) \[ [0-9;?]{0,20} [A-Za-z]  # ESC[01;31m
    | \[ [0-9;]{0,20} m (?:\x1b?\[K) | \[ [0-9;]{1,20} m      # the same, its ESC lost in copying
    | \x1b\] [^\x07\x1b\n]{0,300} (?:\x07|\x1b\\)             # a hyperlink
    | [\x00-\x08\x0b\x0c\x0e-\x1f\x7f\ud800-\udfff\ufeff]
    """,
    re.VERBOSE,
)
LOG_PREFIX = re.compile(
    r"""
    (?: [ \t]{0,12} (?:
        (?:\d{4}-\d\d-\d\d[T ])? \d{1,2}:\d\d[:.]\d\d (?:[.,]\d{1,9})? (?:Z|[+-]\d\d:?\d\d)? :?
      | \[ [^\[\]\n]{1,48} \] :?                  # [  154s]  [ERROR]
      | \#\d{1,4} [ ] \d{1,6}\.\d{1,3}            # Docker: #12 34.56
      | [|>]                                      # BitBake, a quotation
      | [\w.+-]{1,40} > (?=[ ]|$) | \d{1,3}>      # Nix, MSBuild
      | (?:cargo:)? warning [:=] | remote: | npm[ ](?:ERR!|error) | :info:\w{1,12}
      | (?:DEBUG|INFO|WARNING|ERROR|STDERR) :? (?=[ ])
    ) [ ]? ){1,6}
    """,
    re.VERBOSE,
)
OTHER_JOB = re.compile(
    r"""
    \s{0,8} (?: g?make (?:\[\d+\])? :[ ] | ninja:[ ] | libtool:[ ] | checking[ ]
      | (?:Building|Linking|Compiling|Generating|Scanning|Built)[ ]
      | (?:CC|CXX|CCLD|CXXLD|FC|LD|AR|AS|GEN)[ ]
      | [\w./+-]{0,80} (?:gcc|[gc]\+\+|cc|gfortran) [\d.-]{0,8} [ ]+ - )
    """,
    re.VERBOSE,
)
# In a paste that lost its line breaks, these began a line.
LOST_BREAK = re.compile(r"(?=0x[0-9a-f]{5,16} [A-Za-z_?(])|(?=Please submit a)")
# Emphasis of Markdown or HTML. "char**" and GCC 3's `name' have none.
HAS_MARKUP = re.compile(r"\*\*\w|`[^`']+`|\\_|</?(?:b|strong|code|em)>")
MARKUP = re.compile(r"\*\*+|`|\\(?=_)|</?(?:b|strong|code|em)>")
LINE_BREAK = re.compile(r"\r{0,2}\n|\r")
DIGITS_AS_ZERO = str.maketrans("123456789", "0" * 9)


@dataclass(frozen=True, slots=True)
class LogExcerpt:
    """The lines around one mark."""

    before: list[str]
    lead: str
    """What stands before the mark on its line: "src/mesh.cpp:824:46: "."""
    rest: str
    """What follows the mark on its line."""
    after: list[str]
    width: int
    """The length of the mark's line, which tells whether it may have been wrapped."""
    is_cut: bool
    """Whether a terminal seems to have ended that line, which it does even inside a word."""


def excerpt_around(text: str, mark: CrashMark, start: int, end: int) -> LogExcerpt:
    """The mark's surroundings within text[start:end]."""
    head = text[max(start, mark.start - CHARACTERS_BEFORE) : mark.start]
    tail = text[mark.end : min(end, mark.end + CHARACTERS_AFTER)]
    above = plain_lines("\n".join(head.rsplit("\n", LINES_EACH_WAY)[-LINES_EACH_WAY:]))
    below = plain_lines("\n".join(tail.split("\n", LINES_EACH_WAY)[:LINES_EACH_WAY]))
    own_line = (above[-1] + text[mark.start : mark.end] + below[0]).rpartition("\n")[2]
    is_cut = _is_cut(own_line, above[-4:-1] + below[1:5])
    if HAS_MARKUP.search(own_line[-LONGEST_LEAD:]):
        above[-1], below[0] = MARKUP.sub("", above[-1]), MARKUP.sub("", below[0])
    if above[-1].endswith(("*", "_")):
        above[-1], below[0] = above[-1].rstrip("*_"), below[0].lstrip("*_")
    *before, lead = map(strip_prefix, above[-LINES_EACH_WAY:])
    after = [strip_prefix(line) for line in below[1:LINES_EACH_WAY]]
    if prefix := _shared_prefix(lead, [*after[:2], *before[-1:]]):
        before, after = _without(prefix, before), _without(prefix, after)
        # GCC 2 began each line of its footer with the position, which the lead must keep.
        lead = lead if prefix.endswith("0: ") and "." in prefix else lead[len(prefix) :]
    rest, *glued = LOST_BREAK.split(below[0])
    if len(lead) > LONGEST_LEAD or glued:
        before.append(lead)
    before, after = list(filter(_is_ours, before)), list(filter(_is_ours, after))
    return LogExcerpt(before, lead[-LONGEST_LEAD:], rest, glued + after, len(own_line), is_cut)


def plain_lines(text: str) -> list[str]:
    return LINE_BREAK.split(TERMINAL_CODE.sub("", text).replace("\u00a0", " "))


def strip_prefix(line: str) -> str:
    found = LOG_PREFIX.match(line)
    return line[found.end() :] if found else line


def _is_cut(line: str, neighbours: list[str]) -> bool:
    widths = {len(line), len(strip_prefix(line))}
    return bool(widths & TERMINAL_WIDTHS) or len(line) == max(map(len, neighbours), default=-1)


def _shared_prefix(lead: str, neighbours: list[str]) -> str:
    """A prefix of no known style: what the lines nearby begin with too, digits apart."""
    lines = [lead, *filter(None, neighbours)][:3]
    if len(lines) < 3:
        return ""
    shapes = [line[:80].translate(DIGITS_AS_ZERO) for line in lines]
    columns = takewhile(lambda column: len(set(column)) == 1, zip(*shapes, strict=False))
    shared = "".join(column[0] for column in columns)
    return shared[: max(shared.rfind(" "), shared.rfind("\t")) + 1]


def _without(prefix: str, lines: list[str]) -> list[str]:
    size = len(prefix)
    return [s[size:] if s[:size].translate(DIGITS_AS_ZERO) == prefix else s for s in lines]


def _is_ours(line: str) -> bool:
    """False for what other jobs of a parallel build print in between."""
    return len(line) > 1000 or not OTHER_JOB.match(line)
