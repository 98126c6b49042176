"""Undo Bugzilla's wrapping.

Nothing marks a break, so each needs evidence. A wrong join can hide code behind a comment
without a word from the compiler, while a missed one is easily seen: when in doubt, leave it.
"""

import re
from collections.abc import Callable

from bugarchive.gcc.blocks import cues
from bugarchive.gcc.blocks.c_lines import CReader
from bugarchive.gcc.blocks.kinds import Kind
from bugarchive.gcc.blocks.language import guess_language
from bugarchive.gcc.blocks.lines import cue_of
from bugarchive.gcc.blocks.regions import is_fence
from bugarchive.gcc.blocks.wrapping import WIDTH, could_be_tail, is_likely_tail

_LONG_WORD = 40
_READ_BACK = 2000  # how much of a line's beginning is weighed

_OWN_LINE_IN_CODE = re.compile(
    r"""[{}\#!] | // | /\* | \*/?(?:\ |$) | \w+:(?!:) | [-=.]{3} | __attribute__\ ?\(\(no
      | (?:template|typedef|struct|class|namespace|static|extern|inline|using|void|int)\ .*[;{]$
      | (?i:end\b|contains$|program\ |module\ |subroutine\ )""",
    re.VERBOSE,
)
_REMARK = re.compile(r"(?<!:)//|(?:^|\s)(?:!|--)\s")
_LOOKS_LIKE_CODE = re.compile(r"[;{}]|^\S+ ?[(=]|^(?:int|void|unsigned|static|template|struct)\b")
_DIFF_LINE = re.compile(r"[-+ @\\!<>]|diff |[Ii]ndex|={4}|\*\*\*|RCS |retrieving |\d+[,acd]\d")
_DIAGNOSTIC = re.compile(r"\S+:(?:\d| In )|\s*(?:inlined )?from |In |X?(?:FAIL|PASS):|Error:")
_PLACE = re.compile(r"[\w./+<>-]++:\d|/\w+/")
_LINE_MARKER = re.compile(r"# ?(?:\d+|line \d+|include)")
_OPERATORS = ("=", "::", "+", "&&", "||", "?", "<<", "->", "==")
# An option, but not the rest of a path that a terminal cut in two.
_OPTION = re.compile(r"""-(?![a-z]+-[\w.-]+/)[-\w]|['"]-|&&|\|""")
_LIST_ITEM = re.compile(r"[-*+•] |\(?\d\d?[.)] |\(?[a-z]\) |\[\d+\]")


def rejoin(kind: Kind, text: str) -> str:
    """A block as it was pasted, as far as that is certain, without its fence lines."""
    lines = text.split("\n")
    if lines[0].lstrip().startswith("```") or is_fence(lines[0]):
        del lines[0]
    if lines and is_fence(lines[-1]):
        del lines[-1]
    elif lines:
        lines[-1] = lines[-1].removesuffix("```")
    if kind in (Kind.QUOTE, Kind.PROSE, Kind.NOTICE):
        return "\n".join(lines)
    has_c_lines = guess_language(kind, text, None) in ("c", "c++", "d")
    return _join(lines, _EVIDENCE[kind], CReader() if has_c_lines else None)


def reflow(text: str) -> str:
    """Prose with the breaks that look like Bugzilla's taken out. For display: it may be wrong."""
    return _join(text.split("\n"), _continues_sentence)


def _join(
    lines: list[str], continues: Callable[[str, str, str], bool], reader: CReader | None = None
) -> str:
    """`continues` gets the line so far, its last wrapped piece, and a line that could follow it."""
    pieces: list[str] = []
    head = above = ""
    for at, line in enumerate(lines):
        if not line.strip() or not could_be_tail(above, line):
            joins = False
        elif line.strip() == "\\":
            joins = not above.endswith("\\")
        elif above.isspace():
            joins = len(line.partition(" ")[0]) > _LONG_WORD
        elif reader and (verdict := reader.continues(lines, at)) is not None:
            joins = verdict
        else:
            joins = continues(head, above, line)
        if reader:
            reader.take(line, is_tail=joins)
        pieces += (" " if joins else "\n", line)
        if not joins:
            head = line
        elif len(head) < _READ_BACK:
            head += " " + line
        above = line
    return "".join(pieces[1:])


def _is_open(head: str) -> bool:
    """Whether a bracket or a quotation is still to be closed."""
    return (
        head.count("(") > head.count(")")
        or head.count("[") > head.count("]")
        or head.count("‘") > head.count("’")
        or head.count('"') % 2 == 1
    )


def _continues_sentence(head: str, above: str, line: str) -> bool:
    if _LIST_ITEM.match(line) or line[0] == ">" or (line[0] == " " and len(above) < WIDTH):
        return False
    if "://" in line[:9] or len(above) <= _LONG_WORD:
        # Any line at all is too full for a long address, and people list them one to a line.
        return above[-1].isalpha() and "://" not in above
    return True


def _continues_code(head: str, above: str, line: str) -> bool:
    if line[0] == " " or above.endswith(("\\", "^")) or _PLACE.match(line):
        return False
    if _LINE_MARKER.fullmatch(above):
        return line[0] in '"<'
    if line.endswith("\\") and line[0] != "#" and head.startswith((" ", "#define")):
        return not above.endswith((";", "}", "*/"))
    if len(above) < _LONG_WORD and not (_is_open(head) or _REMARK.search(head)):
        return False
    if _OWN_LINE_IN_CODE.match(line) and not (_is_open(head) or _is_one_line_body(head, line)):
        return False
    if remark := _REMARK.search(head):
        if _is_open(head[remark.start() :]) or _is_one_line_body(head[remark.start() :], line):
            return True
        return cue_of(line) not in "CcOA$" and not _LOOKS_LIKE_CODE.search(line)
    if head.lstrip().startswith("#"):
        return _is_open(head) or _continues_macro(head, line)
    return _continues_statement(head, above.rstrip(), line)


def _continues_statement(head: str, above: str, line: str) -> bool:
    if _is_one_line_body(head, line) or (head.count("/*") > head.count("*/") and "*/" in line):
        return True
    if above.endswith((";", "{", "}", "*/", " &")):
        return False
    if _is_open(head) or above.endswith(_OPERATORS) or line.startswith(_OPERATORS):
        return True
    # People indent the rest of an indented statement; Bugzilla does not.
    return head.startswith("  ") and (line.endswith((";", "{", "&")) or above.endswith(","))


def _is_one_line_body(head: str, line: str) -> bool:
    """Whether `line` closes a brace that was opened in the middle of `head`."""
    return (
        head.count("{") - head.count("}") == line.count("}") - line.count("{") > 0
        and not head.rstrip().endswith("{")
        and len(line) > 2
    )


def _continues_macro(head: str, line: str) -> bool:
    if not head.lstrip("# ").startswith("define"):
        return False
    is_unbalanced = line.count(")") > line.count("(") or line.count("}") > line.count("{")
    repeats_a_call = "(" in line[1:] and f" {line.partition('(')[0]}(" in head[12:]
    return is_unbalanced or repeats_a_call or head.endswith(_OPERATORS) or line.endswith("\\")


def _continues_output(head: str, above: str, line: str) -> bool:
    if line[0] == " " or above.endswith("\\") or not is_likely_tail(above, line):
        return False
    if above.endswith((" at", " from", " in", " -o", " -c", " -I", " -isystem", " -include")):
        return True
    if above.endswith("$") and "@" in above and "$ " not in line:
        return True  # a prompt, and a command that begins with a long path
    if _OPTION.match(line):
        return not head.startswith("-") or head != above
    if _PLACE.match(line) and ":" in line.partition(" ")[0]:
        return False
    if line.startswith(("error: ", "warning: ", "note: ", "internal compiler", "In ")):
        return above.endswith(":") and " " not in above
    if cue_of(line[:WIDTH].rstrip()) in "O$BKAD":
        return False
    if _is_open(head) or above.endswith(","):
        return True
    if above.endswith((")", "'", "’")) and not line.startswith(("[-", "(", "at ")):
        return False
    is_message = _DIAGNOSTIC.match(head) is not None and len(above) > _LONG_WORD
    return is_message and not above.endswith(("]", ".", "':", "’:")) and ": " not in line[:20]


def _continues_listing(head: str, above: str, line: str) -> bool:
    """Assembly and dumps: what is not indented under an indented line is a label or a tail."""
    if line[0] in " /" or not is_likely_tail(above, line):
        return False
    if cue_of(line.rstrip()) in (cues.ASSEMBLY, cues.DUMP, cues.LABEL, cues.OUTPUT):
        return _is_open(head) and not line.startswith(("(insn", "(note", "(jump", "(call"))
    return _is_open(head) or (head.startswith("  ") and not above.endswith((";", "}", "))")))


def _continues_backtrace(head: str, above: str, line: str) -> bool:
    return line[0] != " " and cue_of(line.rstrip()) != cues.FRAME and is_likely_tail(above, line)


def _continues_diff(head: str, above: str, line: str) -> bool:
    return _DIFF_LINE.match(line) is None


def _continues_log(head: str, above: str, line: str) -> bool:
    """A git log message is indented, and its first sentence is Bugzilla's to wrap."""
    return line[0] != " " and head.startswith(("    ", "The "))


_EVIDENCE = {
    Kind.CODE: _continues_code,
    Kind.OUTPUT: _continues_output,
    Kind.BACKTRACE: _continues_backtrace,
    Kind.DUMP: _continues_listing,
    Kind.ASSEMBLY: _continues_listing,
    Kind.DIFF: _continues_diff,
    Kind.COMMIT: _continues_log,
}
