"""Where Bugzilla may have broken a line.

It breaks at the last space that leaves at most 79 columns, drops that space and marks nothing.
A word that does not fit moves down whole, so an indented long word leaves a line of blanks.
"""

import re

WIDTH = 79
_ENOUGH_TO_JUDGE = 4 * WIDTH

# Lines that start something new even where the one above is long enough to have been broken.
_FRESH_START = re.compile(
    r"""
      [$%]\ | \(gdb\) | 0x[0-9a-f]{5,}\ | \#\d+\ +0x | \#\ ?(?:include|define|if|endif|pragma)
    | [\w./+-]++(?::\d+[:.,]|:\ In\ ) | (?:X?FAIL|X?PASS):\ | Please\ submit | Thread\ model
    | ``` | diff\ - | @@\ | \+\+\+\ | [-*]\ [A-Za-z] | \d[.)]\ [A-Z] | [{}]\s*$ | [-=\#]{4}
    | ==\d+== | =>\ ?0x | \[?\.\.\.\]?$ | \d+\ {4} | In\ file\ included
    """,
    re.VERBOSE,
)
_MID_SENTENCE = re.compile(r" (?:[a-z]+,?|<\w+)$")
_STARTS_LISTING = re.compile(
    r"\s|(?:int|void|struct|template|typedef|static|class|extern|unsigned|program|module)\b"
)


def could_be_tail(above: str, line: str) -> bool:
    """Whether the first word of `line` would not have fitted on the line `above`."""
    room = WIDTH - len(above)
    if room < 0:
        return " " not in above and above[0] != ">"
    return len(line) >= room and line.find(" ", 0, room) < 0 and above[:1] not in ("", ">")


def is_likely_tail(above: str, line: str) -> bool:
    """Whether the non-blank `line` is more likely the rest of `above` than a line of its own."""
    if not could_be_tail(above, line) or line[0] == ">":
        return False
    if above.isspace():
        return True
    if above.endswith(("```", "}", "---", "===")) and len(above) < WIDTH // 2:
        return False
    if line.startswith("  ") and above[-1] != " ":
        return False
    if _FRESH_START.match(line):
        return line[0] not in "`-*=#[." and _MID_SENTENCE.search(above[-20:]) is not None
    return not (above[-1] == ":" and " " in above and _STARTS_LISTING.match(line))


def unwrap(lines: list[str]) -> tuple[list[str], list[int]]:
    """The lines as they were probably typed, and where each starts, then `len(lines)`.

    A blank line comes back empty, no line ends in white space, and a very long one loses its end.
    """
    typed: list[str] = []
    starts: list[int] = []
    above = ""
    for at, line in enumerate(lines):
        bare = line.rstrip()
        if len(above) + len(line) >= WIDTH and bare and is_likely_tail(above, line):
            if not typed[-1]:
                typed[-1], starts[-1] = f"{above} {bare}", at
            elif len(typed[-1]) < _ENOUGH_TO_JUDGE:
                typed[-1] += " " + bare
        else:
            typed.append(bare)
            starts.append(at)
        above = line
    starts.append(len(lines))
    return typed, starts
