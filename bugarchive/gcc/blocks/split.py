"""Split a comment into blocks: unwrap it, give each line a cue, and read the cues in context.

The patterns of single letters here run over cues (see cues.py), not over text.
"""

import re
from collections.abc import Iterator

from bugarchive.gcc.blocks import cues
from bugarchive.gcc.blocks.kinds import Block, Kind
from bugarchive.gcc.blocks.lines import cue_of, english_score, without_remarks
from bugarchive.gcc.blocks.pasted import split_fenced, split_pasted
from bugarchive.gcc.blocks.regions import find_fences, find_regions
from bugarchive.gcc.blocks.wrapping import unwrap

_COMMIT_COMMENT = re.compile(
    r"""\s*+(?:
        The\s\S+\sbranch\shas\sbeen\supdated\sby\s
      | (?:Subject:\ .*+\s++)?(?:Author:\ .*+\nDate:\ .*+\nNew\ Revision:\ \d|CVSROOT:\s)
    )""",
    re.VERBOSE,
)
# A line or two of words and no more, as in "Fixed for GCC 14." or "Mine."
_SHORT_REMARK = re.compile(r"[A-Z][a-z]++(?:,?\ [\w'.+-]++){0,14}+[.!?]?")
_STRETCH = re.compile(
    r"""
      (?P<prose> [PI](?:\ *+[PI])*+ ) | (?P<quote> Q(?:\ *+Q)*+ ) | (?P<notice> N+ )
    | (?P<fenced> `[^`]*+` ) | (?P<pasted> [^PIQN`\ ](?:\ *+[^PIQN`\ ])*+ )
    """,
    re.VERBOSE,
)
_KIND_OF_GROUP: dict[str | None, Kind] = {kind.value: kind for kind in Kind}
_NOT_PASTED = re.compile(r"[PIQNpwxilruq]")
_PASTED = "F`$OKBbDACcv"
_PRINTED = "$OKBbD"

_LABEL_OF_ASSEMBLY = re.compile(r"l(?=[iv]*A)|(?<=A)l(?=[lixv])")
_LABELS = re.compile(rf"(?<=[{_PASTED}ix])(l+)(?=[{_PASTED}i])|l")
_QUOTED_COMMAND = re.compile(r"(?<=[QN])q+|(?<!q)q++(?=Q)")
# A rule is part of a program's output, but people draw them around a listing.
_RULES = re.compile(r"(?<=[$Oxip])(r+)(?=[Oxip])|r")
_DOUBTFUL = re.compile(r"[pwxiu]+")
_WORDY = re.compile(r"[PIpwxl]")

# These run over text.
_REMARKED_STATEMENT = re.compile(r"[^/]*[;{}] *(?://.*|/\*.*)")
_GOTO_LABEL = re.compile(r" ?\w+:")
# In GNU style a function's type has a line of its own, above its name.
_RETURN_TYPE = re.compile(r"(?:[\w:<>*&]++ ?|(?<=__)\(\(.*\)\) ?|(?<=__ )\(\(.*\)\) ?){1,6}(?<!:)")
_FUNCTION_HEAD = re.compile(r"(?!(?:if|for|while|switch)\b)[\w:~]+ ?\([^;]*(?:[,){]|\{.*\})$")
_HEADINGS = frozenset({"code", "test", "source", "input", "reproducer"})


def split_blocks(text: str) -> tuple[Block, ...]:
    """The blocks of a comment, in order; together they hold each non-blank line once."""
    if text.endswith((".", "?", "!")) and _SHORT_REMARK.fullmatch(text):
        return (Block(Kind.PROSE, 0, 1),)
    lines = text.split("\n")
    if _COMMIT_COMMENT.match(text):
        first = next(at for at, line in enumerate(lines) if line.strip())
        return (Block(Kind.COMMIT, first, text.rstrip().count("\n") + 1),)
    typed, starts = unwrap(lines)
    blocks = []
    for kind, first, last in _typed_blocks(_spell(text, typed), typed):
        end = starts[last]
        while not lines[end - 1].strip():
            end -= 1
        blocks.append(Block(kind, starts[first], end))
    return tuple(blocks)


def _spell(text: str, typed: list[str]) -> str:
    spelled = list(map(cue_of, typed))
    if ";" in text:
        for line in _WORDY.finditer("".join(spelled)):
            if _is_source(typed, spelled, line.start()):
                spelled[line.start()] = cues.STATEMENT
    for start, end, cue in find_regions(text, typed):
        spelled[start:end] = [cue if line else cues.BLANK for line in typed[start:end]]
    if "```" in text or "~~~\n" in text:
        for opening, closing in find_fences(typed):
            inside = _NOT_PASTED.sub(cues.VERBATIM, "".join(spelled[opening + 1 : closing]))
            spelled[opening : closing + 1] = cues.FENCE + inside + cues.FENCE
    return _settle("".join(spelled))


def _is_source(typed: list[str], spelled: list[str], at: int) -> bool:
    """Whether a line that could be words is C, by its end or by the lines below it."""
    line, below = typed[at][:400], typed[at + 1 : at + 3]
    if "/" in line and _REMARKED_STATEMENT.fullmatch(line):
        return english_score(without_remarks(line).split()) < 3
    if not below or spelled[at + 1] in (cues.BLANK, cues.PROSE, cues.INTRO):
        return False
    if _GOTO_LABEL.fullmatch(line):
        above = next(filter(None, reversed(typed[max(0, at - 3) : at])), "")
        return above.startswith(" ") and above.endswith((";", "}")) and below[0].startswith(" ")
    if _RETURN_TYPE.fullmatch(line) and _FUNCTION_HEAD.match(below[0]):
        has_body = "{" in below[0] or below[-1].startswith(("{", " "))
        return has_body and not english_score(line.split()) and line.lower() not in _HEADINGS
    return below[0] == "{" and _FUNCTION_HEAD.match(line) is not None


def _typed_blocks(spelled: str, typed: list[str]) -> Iterator[Block]:
    for stretch in _STRETCH.finditer(spelled):
        if stretch.lastgroup == "pasted":
            yield from split_pasted(spelled, typed, *stretch.span())
        elif stretch.lastgroup == "fenced":
            yield from split_fenced(spelled, typed, *stretch.span())
        else:
            yield Block(_KIND_OF_GROUP[stretch.lastgroup], *stretch.span())


def _settle(spelled: str) -> str:
    """The same cues with each doubtful one turned into PROSE or VERBATIM."""
    spelled = spelled.replace(cues.WORDS + cues.BRACE, 2 * cues.STATEMENT)
    spelled = spelled.replace(cues.BRACE, cues.STATEMENT)
    if cues.PROMPT_OR_QUOTE in spelled:
        spelled = _QUOTED_COMMAND.sub(lambda run: cues.QUOTE * len(run[0]), spelled)
        spelled = spelled.replace(cues.PROMPT_OR_QUOTE, cues.COMMAND)
    if cues.RULE in spelled:
        spelled = _RULES.sub(_settle_rule, spelled)
    if cues.LABEL in spelled:
        spelled = _LABEL_OF_ASSEMBLY.sub(cues.ASSEMBLY, spelled)
        spelled = _LABELS.sub(_settle_label, spelled)
    return _DOUBTFUL.sub(_settle_run, spelled)


def _settle_rule(rules: re.Match[str]) -> str:
    return cues.UNKNOWN * len(rules[1]) if rules[1] else cues.INTRO


def _settle_label(labels: re.Match[str]) -> str:
    return cues.VERBATIM * len(labels[1]) if labels[1] else cues.INTRO


def _settle_run(match: re.Match[str]) -> str:
    run, spelled, start, end = match[0], match.string, match.start(), match.end()
    above, below = spelled[start - 1 : start] or cues.BLANK, spelled[end : end + 1] or cues.BLANK
    if above in _PASTED:
        if below in _PASTED or above in _PRINTED:
            return cues.VERBATIM * len(run)
        kept = len(run.rstrip("pu"))
        return cues.VERBATIM * kept + cues.PROSE * (len(run) - kept)
    if below in _PASTED:
        kept = len(run.lstrip("pu" if above == cues.BLANK else "puw"))
        return cues.PROSE * (len(run) - kept) + cues.VERBATIM * kept
    before = spelled[max(0, start - 4) : start].rstrip()[-1:] or cues.PROSE
    after = spelled[end : end + 4].lstrip()[:1] or cues.PROSE
    pasted = _is_pasted_on_its_own(run, above, before, after)
    return (cues.VERBATIM if pasted else cues.PROSE) * len(run)


def _is_pasted_on_its_own(run: str, above: str, before: str, after: str) -> bool:
    """For a run that touches nothing pasted; `before` and `after` look across blank lines."""
    odd = run.count(cues.UNKNOWN) + run.count(cues.INDENTED)
    wordy = run.count(cues.WORDS) + run.count(cues.INDENTED_WORDS)
    if above == cues.BLANK and before in _PASTED + "ix" and after in _PASTED + "ix":
        return odd > 0 or run[0] == cues.INDENTED_WORDS
    if above == cues.PROSE:
        return odd > wordy and (odd > 1 or run[0] == cues.INDENTED)
    if before == cues.INTRO:
        return odd > 0 and odd * 2 >= wordy
    return odd > wordy and (odd > 1 or cues.INDENTED in run or before in _PASTED)
