"""Stretches of lines that are known by how they open: notices, diffs, logs, comments, fences."""

import re
from collections.abc import Callable, Iterator

from bugarchive.gcc.blocks import cues

Region = tuple[int, int, str]  # the first line, the line after the last, and their cue

_ATTACHMENT = re.compile(r"(?:Created|Comment on) attachment \d+|Created an attachment \(id=\d+\)")
_ONE_LINE_NOTICE = re.compile(
    r"\(In reply to .*\)$|\(From update of attachment \d+\)$"
    r"|\*\*\* (?:This bug|Bug \d+) has been marked as a duplicate of .*\*\*\*$"
)
_DIFF_HEAD = re.compile(
    r"diff -|Index: \S+$|@@ -\d|--- \S.*\n\+\+\+ |\*\*\* \S.*\n--- |\*{15}\n\*\*\* \d"
    r"|\d+(?:,\d+)?[acd]\d+(?:,\d+)?\n[<>] "
)
_DIFF_LINE = re.compile(
    r"[-+ \t!\\]|@@|diff |[Ii]ndex|={20}|\*\*\*|RCS file|retrieving rev|(?:new|deleted) file"
)
_PLAIN_DIFF_LINE = re.compile(r"[<>](?: |$)|---$|\d+(?:,\d+)?[acd]\d")
_LOG_HEAD = re.compile(r"commit (?:r\d+-\d+-g)?[0-9a-f]{7,40}\b|Author: \S|r\d+ \| \S+ \| \d{4}-")
_LOG_LINE = re.compile(
    r"\s|(?:Author|Date|Merge|Commit|AuthorDate|CommitDate|New Revision|URL|Log|Added|Modified):"
    r"|\d{4}-\d\d-\d\d  ?\w"
)
_CHANGELOG_HEAD = re.compile(r" *\d{4}-\d\d-\d\d  \w.*[<@]")
_FENCE = re.compile(r" {0,3}(?:`{3,}[\w+# -]{0,20}|~~~[\w+]*)$")
_LONGEST_COMMENT = 60


def find_regions(text: str, lines: list[str]) -> Iterator[Region]:
    """Regions of the typed `lines` of `text`; a later one overrides an earlier."""
    if "/*" in text:
        yield from _comments(lines)
    if "Author: " in text or " line" in text or "  <" in text:
        yield from _logs(lines)
    if "\n+" in text or "\n***" in text or "\n< " in text or "@@ -" in text:
        yield from _diffs(lines)
    if "ttachment " in text or "(In reply to" in text or "a duplicate of" in text:
        yield from _notices(lines)


def find_fences(lines: list[str]) -> Iterator[tuple[int, int]]:
    """The opening and closing line of each Markdown fence; an unclosed one is no fence."""
    opened = None
    for at, line in enumerate(lines):
        if opened is None:
            if _FENCE.match(line) or (line.startswith("```") and line.count("`") == 3):
                opened = at
        elif _FENCE.match(line) or line.endswith("```"):
            yield opened, at
            opened = None


def is_fence(line: str) -> bool:
    """Whether the line opens or closes a Markdown fence."""
    return _FENCE.match(line.rstrip()) is not None


def _end_of(lines: list[str], start: int, belongs: Callable[[str], object]) -> int:
    """The end of the lines after `start` that belong with it, across blank ones."""
    end = start + 1
    for at in range(end, len(lines)):
        if lines[at]:
            if not belongs(lines[at]):
                break
            end = at + 1
    return end


def _comments(lines: list[str]) -> Iterator[Region]:
    opened = None
    for at, line in enumerate(lines):
        if "*" not in line:
            continue
        if opened is not None and "*/" in line:
            if at - opened < _LONGEST_COMMENT:
                yield opened, at + 1, cues.VERBATIM
            opened = None
        if (mark := line.rfind("/*")) >= 0 and "*/" not in line[mark:]:
            is_glob = mark > 0 and not line[mark - 1].isspace()
            opened = opened if is_glob else at


def _logs(lines: list[str]) -> Iterator[Region]:
    """A commit or ChangeLog entry that a person pasted."""
    end = 0
    for at, line in enumerate(lines):
        if at >= end and (_LOG_HEAD.match(line) or _CHANGELOG_HEAD.match(line)):
            end = _end_of(lines, at, _LOG_LINE.match)
            if end > at + 1:
                yield at, end, cues.OUTPUT


def _diffs(lines: list[str]) -> Iterator[Region]:
    end = 0
    for at, line in enumerate(lines):
        if at < end or not line or line[0] not in "dI@-*+123456789":
            continue
        if _DIFF_HEAD.match("\n".join(lines[at : at + 2])):
            rule = _PLAIN_DIFF_LINE if line[0].isdigit() else _DIFF_LINE
            end = _end_of(lines, at, rule.match)
            if end > at + 1:
                yield at, end, cues.DIFF
        elif line[0] == "+":
            start, end = _bare_hunk(lines, at, end)
            if any(other.startswith("-") for other in lines[start:end]) and line[:2] != "+-":
                yield start, end, cues.DIFF


def _bare_hunk(lines: list[str], at: int, floor: int) -> tuple[int, int]:
    """The lines around an added one that could be a hunk pasted without its header."""
    start, end = at, at + 1
    while start > floor and lines[start - 1].startswith(("+", "-", " ")):
        start -= 1
    while end < len(lines) and lines[end].startswith(("+", "-", " ")):
        end += 1
    return start, end


def _notices(lines: list[str]) -> Iterator[Region]:
    if _ATTACHMENT.match(lines[0]):
        has_link = len(lines) > 1 and lines[1].lstrip().startswith("-->")
        description = 2 if has_link else 1
        yield 0, description + any(lines[description : description + 1]), cues.NOTICE
    for at, line in enumerate(lines):
        if line.startswith(("(", "*")) and _ONE_LINE_NOTICE.match(line):
            yield at, at + 1, cues.NOTICE
