"""What a commit's message, or a person's comment, says has been reverted."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from bugarchive.gcc.changelogs import SourcePart, changelog_entries, without_tags
from bugarchive.gcc.references import bug_numbers
from bugarchive.gcc.revisions import Revision, find_revisions

FLAGS = re.VERBOSE | re.IGNORECASE
# No statement is longer, and no message makes more of them.
REACH = 300
MOST_STATEMENTS = 50

CHANGE = r"(?:fix(?:es)?|patch(?:es)?|changes?|commits?|backports?|revision|check-?in|attempt)"
# "the previous change", "my PR4242 fix", "yesterday's patch", "r14-100", "it"
EARLIER_WORK = rf"""(?: (?:(?!(?:to|of|in|for|from|that|when|if)\s)[^\s,;]{{1,30}}\s){{0,4}}?
                        {CHANGE}\b
                      | r\d+ | g:\w | (?=[a-f]*\d)[0-9a-f]{{7}} | (?:it|this|that)(?=[.,;]|\s*$
                        |\s(?:for|until|on|from|again|as|since|because|out)\b) )"""
REVERT = r"""(?: revert(?:s|ed|ing)?(?!\s(?:back\s)?to\b)
               | back(?:s|ed|ing)?[\s-]?out(?!\sof\s(?!(?:the|my)\s(?:\S+\s)?(?:fix|patch))) )"""
# A compiler also undoes and rolls back things, so these need a commit as their object.
UNDO = rf"""(?: (?: undo(?:es|ing)? | roll(?:s|ed|ing)?[\s-]?back | tak(?:es?|ing)\s(?:back|out)
                  | withdraw(?:s|ing)? | unapply | retract | rever(?:sion|sal)\sof )
                (?=\s{EARLIER_WORK})
              | (?:back|roll|tak|pull)\w{{0,3}} (?=\s{EARLIER_WORK}\s(?:out|back)\b)
              | (?:remov|drop|pull|disabl|revers)\w{{0,4}}
                (?=\s(?:(?:the|my|this)\s(?:\S{{1,30}}\s){{0,2}}(?:fix|patch|backport)\b(?!-)|r\d+-))
              | (?:restore|go\sback\sto|return\sto)\sthe\s\w+\s(?:from\s)?before
                (?=\s{EARLIER_WORK}) )"""
HINT = re.compile(
    r"rever|back|undo|withdraw|unappl|retract|reappl|re-|reland|recommit|reinst|restor"
    r"|(?:remov|drop|pull|tak|disabl)\w* (?:the|my|this|it|out|r\d+)\b|return to"
)
PARTLY = re.compile(r"\bpart(?:ial(?:ly)?|ly)\s$", re.IGNORECASE)
A_PART = re.compile(r"\s(?:\S+\s){0,3}?(?:parts?|hunks?|bits?|half|portion|some)\sof\b", re.I)
# The verb opens a sentence or has this commit or its author as subject.
STATEMENT = re.compile(
    rf"""(?: ^ | (?<=[.:;,\]]\s) | (?<=\.\s\s) | \b(?: this(?:\s(?:commit|patch|change))? | so | and
             | let's | let\sus | i'm | i\sam | i've | i\shave | we | i | by ) \s )
         (?:(?:also|just|simply|now|temporarily|therefore|effectively|partially|partial|partly)\s)*
         (?P<verb>{REVERT}|{UNDO})\b""",
    FLAGS | re.MULTILINE,
)
# "c++: lambda fix reverted"
PASSIVE_SUBJECT = re.compile(rf"{CHANGE}\b.*\b(?:reverted|backed out|withdrawn)\b", re.IGNORECASE)
PASSIVE = re.compile(
    rf"\b(?:the|my) (?:previous|last|earlier) {CHANGE} is (?:reverted|undone)", re.I
)
NAMES_EARLIER_WORK = re.compile(rf"[\s:]+(?:{EARLIER_WORK}|\"|PR|\d{{4}}-)", FLAGS)
OBJECT_END = re.compile(
    r"""[.;](?:\s|$) | (?<!:)\n\s*\n | \n\s*\* | \s--?\s | \s(?:and|but)\s(?=[a-z]{3,}\s)(?!commit)
      | \b(?:which|because|since|as|due|until|it\s(?:broke|caus\w+)|to\s(?:fix|avoid)|that\s\w+ed)\b
    """,
    re.VERBOSE,
)
QUOTED = re.compile(r'\s*"(.*)"')
# "the fix for PR4242", "the PR4242 patch", "PR c++/4242"
WORK_FOR_A_BUG = re.compile(
    rf"""{CHANGE}\s(?:for|of|from)\s(?:PR|bug).{{0,40}} | ^\s(?:the\s|my\s)?PR.{{0,40}}
       | PR\s?[\w+/-]{{1,40}}\s{CHANGE}""",
    FLAGS,
)
THIS_BUGS_FIX = re.compile(
    rf"^\s(?:the|my)\s(?:fix(?:es)?|backports?)\b(?!\s(?:for|of)\s(?:PR|bug))"
    rf"|{CHANGE}\sfor\sthis\s(?:PR|bug)",
    re.IGNORECASE,
)
# GCC's ChangeLogs repeat the reverted entry under this line.
BLOCK = re.compile(
    r"""^[ \t]*(?:Revert(?:ed)?|Back[ ]out)(?:[ ](?:r\d+|the[ ]following[ \w]{0,20}))?
        (?:[:.]?[ \t]*\n|:[ ](?=\d{4}-))""",
    FLAGS | re.MULTILINE,
)
DAY = re.compile(r"\b(\d{4})-(\d\d)-(\d\d)\b")
RELANDS = re.compile(
    r"""re-?(?:appl(?:y|ied)|land(?:ed)?|commit(?:ted)?|install(?:ed)?|instate[d]?)\b
      | (?:restore|bring\sback)\s(?:the|my)\s(?:\S+\s){0,2}(?:fix|patch)\b
      | (?:revert|undo)\s(?:the|my)\s(?:\S+\s)?rever(?:t|sion|sal)\b""",
    FLAGS,
)
GIT_REVERT = re.compile(r'revert:?\s"', re.IGNORECASE)
REPLACES = re.compile(
    r"""\b(?: instead | in\sfavou?r\sof | replac(?:es?|ing)\s(?:it|them) | supersede[sd]?
            | (?:and|then)\s(?:re-?)?(?:fix(?:es)?|do(?:es)?|implements?|solves?)
            | (?:different|better|simpler|proper|new|correct|safer)\s(?:fix|approach|way)
            | differently | properly | redo )\b""",
    FLAGS,
)
LATER = re.compile(
    r"\b(?:will|until|later|needs?|needed|pending|for now|working|follows?|while|should|not)\b",
    re.IGNORECASE,
)
SENTENCE_END = re.compile(r"\.\s|\n\s*\n")
CULPRIT = re.compile(r"\b(?:offending|culprit|guilty)\b", re.IGNORECASE)
# "..., which caused PR4242", "... to fix PR4242"
HARM_DONE = re.compile(
    r"\b(?:caus(?:ed|es|ing)|introduced|to fix|fixes|due to|because of)\s(?:PR|bug)[^.;]{0,60}",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Revert:
    """What a commit says that it takes back. With nothing named, that is the last change.

    `subject` is the quoted one, and `days` are those of the reverted ChangeLog entries.
    `fixes_of` are the bugs whose fix goes, and `cures` those that the reverted commit caused.
    `is_relanding` says that what goes is itself a revert. `is_replaced` says that the commit
    brings another fix. `rest` is the message without its words about the reverted commit's bugs.
    """

    revisions: tuple[Revision, ...] = ()
    subject: str = ""
    days: tuple[date, ...] = ()
    fixes_of: frozenset[int] = frozenset()
    cures: frozenset[int] = frozenset()
    is_of_the_fix: bool = False
    is_of_the_culprit: bool = False
    is_partial: bool = False
    is_relanding: bool = False
    is_replaced: bool = False
    rest: str = ""


def read_revert(subject: str, message: str) -> Revert | None:
    """The revert that a commit's message announces, in git's words or in its author's."""
    if not HINT.search(message.lower()):
        return None
    title = subject if GIT_REVERT.match(subject) else without_tags(subject)
    block = BLOCK.search(message)
    own, repeated = (message[: block.start()], message[block.start() :]) if block else (message, "")
    is_relanding = _relands(title)
    opening = STATEMENT.match(title)
    is_titled = bool(
        is_relanding or opening or PASSIVE_SUBJECT.search(title) or PASSIVE.search(own)
    )
    quoted = QUOTED.search(title) if is_titled else None
    own = own.replace(quoted[0].strip(), "") if quoted else own
    entries = changelog_entries(own)
    notes = [entry.note for entry in entries if entry.part is SourcePart.COMPILER]
    is_all_reverted = bool(notes) and all(map(STATEMENT.match, notes))
    # One reverted hunk among other changes is no revert of a commit.
    prose = own if is_all_reverted else re.split(r"(?m)^[ \t]*\* ", own, maxsplit=1)[0]
    statements = list(_statements(prose, is_titled or is_all_reverted))
    if not (is_titled or block or is_all_reverted or statements):
        return None
    objects = [words for words, _ in statements]
    heading = repeated.partition("\n")[0]
    said = [*objects, heading]
    of_bugs = [work for words in objects for work in WORK_FOR_A_BUG.findall(words)]
    rest = own
    for work in of_bugs:
        rest = rest.replace(work, " ")
    brings_more = not (is_titled or is_all_reverted) and (
        bool(block and notes) or any(entry.part is SourcePart.NEW_TESTS for entry in entries)
    )
    return Revert(
        revisions=tuple(dict.fromkeys(_revisions(said))),
        subject=quoted[1] if quoted else "",
        days=tuple(_days("\n".join([*objects, repeated[:REACH]]))),
        fixes_of=frozenset(
            bug_numbers("\n".join([quoted[1] if quoted else "", *of_bugs, repeated]))
        ),
        cures=frozenset(bug_numbers("\n".join(HARM_DONE.findall(own)))),
        is_of_the_fix=any(map(THIS_BUGS_FIX.search, objects)),
        is_of_the_culprit=any(map(CULPRIT.search, objects)),
        is_partial=bool(statements) and all(is_part for _, is_part in statements),
        is_relanding=is_relanding,
        is_replaced=brings_more or _brings_another_fix(prose),
        rest=rest,
    )


def _relands(title: str) -> bool:
    """Git nests them: `Revert "Revert "X""` and `Reapply "X"` both bring X back."""
    depth = 0
    while found := GIT_REVERT.match(title):
        depth, title = depth + 1, title[found.end() :]
    if RELANDS.match(title):
        depth += 2
    return depth > 0 and depth % 2 == 0


def _statements(prose: str, is_announced: bool) -> Iterator[tuple[str, bool]]:
    """The words that say what is reverted, and whether it is only a part of a commit."""
    prose = re.sub(r"(?m)^[ \t]+", "", prose)
    for _, found in zip(range(MOST_STATEMENTS), STATEMENT.finditer(prose), strict=False):
        words = prose[found.end() : found.end() + REACH]
        is_part = bool(A_PART.match(words) or PARTLY.search(found[0][: -len(found["verb"])]))
        if is_announced or is_part or NAMES_EARLIER_WORK.match(words):
            yield OBJECT_END.split(words, maxsplit=1)[0], is_part


def _revisions(objects: list[str]) -> Iterator[Revision]:
    for words in objects:
        # A bare hash is a revision only after a cue.
        for spelling in find_revisions("revert" + words):
            yield spelling.revision


def _days(words: str) -> Iterator[date]:
    for year, month, day in DAY.findall(words):
        with suppress(ValueError):
            yield date(int(year), int(month), int(day))


def _brings_another_fix(prose: str) -> bool:
    return any(
        REPLACES.search(sentence) and not LATER.search(sentence)
        for sentence in SENTENCE_END.split(prose)
    )
