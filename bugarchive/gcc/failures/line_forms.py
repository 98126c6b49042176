"""The forms of the lines that GCC, the assembler and the linker print.

None is tied to the start of a line, since build systems put times and job names there.
"""

import re
from typing import NamedTuple

from bugarchive.gcc.crashes.excerpt import strip_prefix
from bugarchive.gcc.failures.failure import FailureKind
from bugarchive.gcc.failures.log_lines import ERROR_WORDS, NOTE_WORDS, WARNING_WORDS
from bugarchive.gcc.failures.masking import plain_quotes

SEVERITY = rf"""
    (?: (?P<error> (?:(?:[Ff]atal|schwerwiegender)[ ])? (?:{"|".join(ERROR_WORDS)}) (?:[ ]fatale)?
                 | sorry,[ ]unimplemented )
      | (?P<warning> {"|".join(map(re.escape, WARNING_WORDS))} ) | (?:{"|".join(NOTE_WORDS)}) )
    (?: [ ]?:[ ] | ： ) [ ]* (?P<message>\S.*)
"""
# src/a.c:12:5: warning: unused variable 'x' [-Wunused-variable]
AT_POSITION = re.compile(rf": (?P<line>\d{{1,9}}) (?::\d+)? :[ ]+ {SEVERITY}", re.VERBOSE)
# cc1plus: error: ...      /usr/bin/x86_64-linux-gnu-gcc-13: error: ...
FROM_PROGRAM = re.compile(
    rf"""(?<![^\s/\\=-]) (?P<program> cc1(?:plus|obj)? | f951 | lto1 | x?gcc | x?[gc]\+\+ | cc
        | gfortran | collect2 | <built-in> | <command-line> | \[snip\] )
        (?:-[\d.]+)? (?:\.exe)? :[ ] {SEVERITY}""",
    re.VERBOSE,
)
ALONE = re.compile(rf"\s* (?:\S*:[ ])?? {SEVERITY}", re.VERBOSE)
# /usr/bin/ld: a.o: relocation R_X86_64_32 against `.rodata' can not be used when making ...
FROM_LINKER = re.compile(
    r"(?<![^\s/\\=-])(?:ld(?:\.(?:bfd|gold|lld))?|mold)(?:\.exe)?: (?:fatal )?(?:error: )?(.+)"
)
# a.c:(.text+0xf): undefined reference to `f'
LINKERS_PHRASE = re.compile(
    r"""(?: undefined[ ]reference[ ]to[ ](?:symbol[ ])?[`'‘] | multiple[ ]definition[ ]of[ ][`'‘]
        | relocation[ ]truncated[ ]to[ ]fit: | [`'][^`'\s]+'[ ]referenced[ ]in[ ]section[ ] ) .*""",
    re.VERBOSE,
)
LINKERS_ASIDE = re.compile(
    r"""[Ii]n[ ]function[ ] | warning:[ ] | NOTE:[ ] | note:[ ] | final[ ]link[ ]failed
      | first[ ]defined[ ]here | more[ ]undefined[ ]references | previous[ ]definition[ ]here
      | error[ ]adding[ ]symbols | failed[ ]to[ ]set[ ]dynamic | skipping[ ]incompatible""",
    re.VERBOSE,
)
OBJECT_FILE = re.compile(r"^(?:\S+\.(?:o|a|so|obj|lo)(?:\(\S*\))?(?::\S*)?: )+")
LINKERS_TAIL = re.compile(r"; \S+ first defined here| of \S+\.o\)?(?=:|$)")
FLAG = re.compile(r" ?\[-(?:W(?:error=?)?([\w+-]*)(?:=\w*)?|(fpermissive|pedantic))\]")
# Clang has "[-Werror,-Wunused]".
CLANGS_FLAG = re.compile(r"\[-Werror,-W[\w+-]+\]")
CLANGS_TOTALS = re.compile(
    r"\b(?:(\d{1,4}) warnings?)?(?: and )?(?:(\d{1,4}) errors?)? generated\."
)
ASSEMBLY_FILE = re.compile(r"(?:\.[sS]|input\})$")
FORTRAN_POSITION = re.compile(r"(\S+\.[fF](?:\d\d|or|pp)?):(\d{1,9})[:.][\d-]+:\s*$")
QUOTED_SOURCE = re.compile(r"(?:^|\s)\d+ \| (.*)")

# a.cc: In member function 'void A::f()':      a.cc: In instantiation of 'struct B<int>':
HEADING = re.compile(
    r"""\b (?: In[ ] (?P<what> (?:static[ ])?(?:member[ ])?function | (?:copy[ ])?constructor
                  | destructor | lambda[ ]function | instantiation[ ]of | substitution[ ]of )
               (?: [ ]'(?P<function>.*)' )? [:,]? \s*$
          | At[ ](?:global[ ]scope|top[ ]level): )""",
    re.VERBOSE,
)
# inlined from 'void f()' at a.cc:5:7:
INLINED = re.compile(r"inlined from '(?P<function>.*)'(?: at (?P<file>.*?):\d+)?")
# The same in another language:      eingefügt von »void f()« bei a.cc:5:7:
TRANSLATED_INLINED = re.compile(r" {4}[^'\d]{1,30}'(?P<function>.*)' ?\S+ (?P<file>\S+?):\d+[:,]")
# a.cc:7:3:   required from 'void g(T) [with T = int]'      a.cc:9:1:   required from here
REQUIRED = re.compile(
    r""":\d+:[ ]+ (?:recursively[ ])?
    (?: (?:required|instantiated)[ ](?:from|by[ ]substitution[ ]of|for[ ]the[ ]satisfaction[ ]of)
      | (?P<constexpr> in[ ]'?constexpr'?[ ]expansion[ ]of ) )
    [ ] (?: '(?P<function>.*)' | here )""",
    re.VERBOSE,
)


class Complaint(NamedTuple):
    """One line's message. `kind` is None for a note."""

    kind: FailureKind | None
    message: str
    is_fatal: bool = True
    flag: str | None = None
    file: str | None = None
    line: int | None = None


def complaint_in(line: str) -> Complaint | None:
    """What a line says, where it shows that the compiler, assembler or linker said it."""
    if found := AT_POSITION.search(line):
        if linkers := LINKERS_PHRASE.match(found["message"]):
            return _of_linker(linkers[0])
        file = file_before(line, found.start())
        # Only the assembler writes "Error" with a capital after a position.
        is_assembler = found[0].lstrip(":0123456789 ").startswith(("Error", "Fatal", "Warning"))
        if is_assembler or (ASSEMBLY_FILE.search(file) and found[0].count(":", 0, 12) < 3):
            is_fatal = bool(found["error"])
            kind = FailureKind.ASSEMBLER
            return Complaint(kind, found["message"], is_fatal, None, file, int(found["line"]))
        return _of_compiler(found)._replace(file=file, line=int(found["line"]))
    if found := LINKERS_PHRASE.search(line):
        return None if "warning: " in line else _of_linker(found[0])
    if "ld" in line and (found := FROM_LINKER.search(line)):
        return None if LINKERS_ASIDE.search(found[1]) else _of_linker(found[1])
    if found := FROM_PROGRAM.search(line):
        is_linker = found["program"] == "collect2"
        return _of_linker(found["message"]) if is_linker else _of_compiler(found)
    return None


def bare_complaint_in(line: str) -> Complaint | None:
    """A message with no position before it. Many other programs print such lines too."""
    found = ALONE.match(line) or ALONE.match(strip_prefix(line))
    return _of_compiler(found) if found else None


def file_before(line: str, end: int) -> str:
    head = line[max(end - 300, 0) : end]
    if head.endswith("input}"):
        return "{standard input}"
    return head.rpartition(" ")[2].rpartition("warning=")[2].lstrip("\t>|\"'(")


def _of_compiler(found: re.Match[str]) -> Complaint:
    message, flag = found["message"], None
    is_warning = bool(found["warning"])
    if flagged := FLAG.search(message):
        message = message[: flagged.start()]
        flag = f"-W{flagged[1]}" if flagged[1] else f"-{flagged[2]}" if flagged[2] else None
        is_warning = is_warning or flagged[0].lstrip().startswith("[-Werror")
    kind = FailureKind.WARNING if is_warning else FailureKind.ERROR if found["error"] else None
    message = message.removesuffix(" [enabled by default]").strip()
    return Complaint(kind, message, bool(found["error"]), flag)


def _of_linker(message: str) -> Complaint:
    return Complaint(FailureKind.LINKER, LINKERS_TAIL.sub("", OBJECT_FILE.sub("", message)).strip())


class ChainStep(NamedTuple):
    """One line of the way to a message. A heading starts a new way."""

    function: str | None
    file: str | None
    context: str | None
    is_heading: bool = False


def step_in(line: str) -> ChainStep | None:
    line = plain_quotes(line)
    if "inlined from" in line and (found := INLINED.search(line)):
        return ChainStep(found["function"], found["file"], None)
    if found := REQUIRED.search(line):
        context = "constexpr" if found["constexpr"] else "instantiation"
        return ChainStep(found["function"], file_before(line, found.start()), context)
    if found := HEADING.search(line):
        has_file = line[: found.start()].endswith(": ")
        file = file_before(line, found.start() - 2) if has_file else None
        words = (found["what"] or "").split()
        what = next((word for word in words if word not in _PLAIN_WORDS), None)
        return ChainStep(found["function"], file, what, is_heading=True)
    if "/include/" in line and (found := TRANSLATED_INLINED.search(line)):
        return ChainStep(found["function"], found["file"], None)
    return None


_PLAIN_WORDS = frozenset({"static", "member", "function", "copy", "of"})
