"""What a commit's message says of a bug: whether it is for it, and how much of the job it does.

The hook posts a commit on every bug that its message names, for whatever reason.
"""

import re

from bugarchive.gcc.changelogs import SourcePart, changelog_entries, without_tags
from bugarchive.gcc.cue_words import NOT
from bugarchive.gcc.references import bug_numbers

FLAGS = re.VERBOSE | re.IGNORECASE

# A ChangeLog's own line for a bug: "PR c++/4242".
BUG_LINE = re.compile(
    r"^[ \t]*(?:re )?(?:PR|Bug) ?[\w+/#-]{0,40}\d\b[^a-z\n]*(?:$|\bPR\b.*)", re.MULTILINE
)
BARE_NUMBER = re.compile(r"(?:(?<![\w.-])|(?<=PR))\d{4,7}(?!\w|[.-]\w)")
PR = r"(?:(?:PR|bug)s?\s?[\w+/\#-]{0,40}\d)"
# "This also fixes PR4242", but not "r9-100 fixed PR4242" or "I had to, to fix PR4242"
FIX_CLAIM = re.compile(
    rf"""(?: (?: (?:^|[.;:]\s|\n\n)\s* (?:(?:also|incidentally),?\s)?
                 (?:fix(?:es|ed)?|resolves|closes)
               | \b(?:this|it|which|that|patch|change|commit|and|also|so|we)\s
                 (?:(?:\w+ly|also|should|will|then|thereby|(?:happens|seems|turns\sout)\sto)\s)*
                 (?:fix(?:es)?|(?:re)?solves?|closes|addresses|cures)
               | (?:,|\bthereby|\bthus|\balso)\sfixing )
             \b(?!\s(?:for|in|by|of|to|was|is)\b)
             (?:(?!\b(?:but|not|unlike|while|like|by|from|(?:fix|patch)\sfor)\b)[^.;]){{0,80}}
           | {PR}\s(?:is|gets)\s(?:also\s(?:fixed|resolved)|fixed\s(?:too|as\swell|by\sthis)) )""",
    FLAGS,
)
# "does not fix PR4242", "PR4242 is a different problem". These outweigh a ChangeLog's line.
DISCLAIMED = re.compile(
    rf"""\b(?: {NOT}\s(?:yet\s)?(?:fix|address|help|solve|affect)\w* | unrelated\sto | see\salso
             | (?:found|noticed|spotted|discovered)\s(?:\w+\s)?(?:while|when|whilst)\s\w+ing )
         \s(?:[^\s.;]{{1,20}}\s){{0,4}}? {PR}
       | \b{PR},?\s(?:which\s)?
         (?:is\s(?:an?\s)?(?:different|separate|unrelated|not|still)|remains|needs\smore|tracks)""",
    FLAGS,
)
# "while looking at PR4242", "similar to PR4242"
IN_PASSING = re.compile(
    rf"""\b(?: (?:while|when|whilst|during)\s(?:\w+\s){{0,2}}(?:\w+ing|work|analysis)
             | see(?:\salso)? | cf\.? | (?:un)?related(?:\sto)? | similar(?:ly)?\sto | (?:un)?like
             | found | noticed | spotted | discovered | analogous\sto
             | (?:suggested|discussed)\sin )
         :?\s(?:[^\s.;]{{1,20}}\s){{0,4}}? {PR}
       | {DISCLAIMED.pattern}""",
    FLAGS,
)
# The bug is an obstacle, past or present, to other work: "now that PR4242 is fixed".
AS_OBSTACLE = re.compile(
    rf"""\b(?: now\sthat | with | since | once | until | after )\s(?:[^\s.;]{{1,20}}\s){{0,3}}?
         {PR}(?:,?\s(?:and\s)?{PR})*\s(?:(?:is|are|was|were|ha(?:s|ve)\sbeen|both|all|now)\s)*
         (?:fixed|resolved|implemented)\b
       | \b(?: (?:remov|drop|delet)\w+\s(?:\S+\s){{0,2}}work-?arounds?
             | work(?:s|ing)?[\s-]?arounds? | blocked\s(?:by|on) | because\sof | due\sto
             | runs?\sinto | ran\sinto | (?:filed|opened|reported|tracked)\s(?:as|in|by)
             | filed )
         \s(?:[^\s.;\[(]{{1,20}}\s){{0,3}}? \(?{PR}""",
    FLAGS,
)
# Subversion's commits became "re PR c++/4242 (the bug's summary)" in git.
COPIED_SUMMARY = re.compile(r"re PR \S+ \(")
# "(1/3)", but not "[3/3]"
NTH_OF = re.compile(r"(?:[\[(]|\b(?:part|patch|step) )(\d\d?)(?:/| of )(\d\d?|n)\b", re.IGNORECASE)
PARTIAL_TITLE = re.compile(
    r"""\b(?: (?:part|step)\s(?:1|one|i)\b
            | (?:first|initial)\s(?:step|part|half)\b(?!\sof\s(?:an?|the)\s(?!fix))
            | prepar(?:e\sfor|ations?|atory) | groundwork | prerequisite
            | (?:start|begin)\s(?:to\s)?fix\w* )""",
    FLAGS,
)
THE_BUG = r"""(?: (?:the|this)\s(?:(?:original|full|whole|entire|second|other|main|unreduced|real
                    |underlying|reporter's|remaining)\s){0,2}
                  (?:PR|bug|test\s?case|test|ICE|regression|problem|issue|report|crash)s?\b
                | PR\s?[\w+/-]{0,30}\d | all\s(?:of\s)?(?:the\s)?(?:test\s?)?cases | everything )"""
PARTIAL = re.compile(
    rf"""\b(?: partial\s(?:fix|solution) | part(?:ial)?ly\s(?:fix|address|(?:re)?solve)
         | (?:this|it)\s(?:\w+\s)?is\s(?:(?:only|just)\s)?(?:an?|the)\s
           (?:first\s(?:step|part|half)|step\stowards?|prerequisite|preparat\w+|stop-?gap|start\b)
         | as\sa\sfirst\sstep | a\sfirst\sstep\s(?:to|in)
         | first\sstep\s(?:toward|to\sfix|in\sfix)\w*
         | (?<!be\s)(?:not|n't)\sa\s(?:complete|full)\sfix
         | (?:fix|address|solve)\w*\s(?:only\s)?(?:the\sfirst\s|one\s|a\s)?(?:part|half|some)\sof
           \s{THE_BUG}
         | only\s(?:fix|address|solve)es\s(?:the\sfirst|one|part|half|some|the\sreduced)
         | (?:fix|address)es\sonly
         | (?:this|it|but)\s(?:(?:patch|change|commit|alone|still|it|this)\s){{0,2}}
           (?:does\s?|will\s|is\s?)?{NOT}\s(?:(?:yet|fully|completely|enough|sufficient|to)\s){{0,3}}
           (?:fix|solve|resolve|address|close)\s{THE_BUG}
         | (?m:^)does\s?n[o']t\s(?:yet\s|fully\s)?fix\s{THE_BUG}
         | (?:original|full|unreduced|reporter's)\s(?:\w+\s){{1,2}}
           (?:still\s(?:fail|ICE|crash)\w*|is\s(?:still\s)?not\s(?:yet\s)?fixed)(?!\s(?:because|after))
         | more\s(?:work|patches|changes)
           \s(?:(?:is|are)\s(?:still\s)?(?:needed|required)|to\s(?:come|follow))
         | the\srest\s(?:will\s(?:follow|come)|is\sstill\sto\scome)
         | (?:leav|keep)\w*\sthe\s(?:PR|bug)\sopen )""",
    FLAGS,
)
PARTIAL_HINT = re.compile(
    r"part|first|step|prereq|prepar|stop|start|only|half|some of|not |n't|still|more |rest|open"
)
OUTLIVED_A_FIX = re.compile(
    r"""\b(?: (?:earlier|previous|last|first|original|my)\s(?:fix|patch|commit)(?:\s\S+){0,4}?
              \s(?:(?:was|is)\s(?:incomplete|insufficient|not\senough)|wasn't\senough)
            | the\s(?:(?:original|reporter's|unreduced|full)\s)?test\s?case\s(?:is\s)?still
              \s(?:fail|crash|ice|miscompil) )""",
    FLAGS,
)
NO_CHANGE = re.compile(
    r"""\b(?: no\s(?:(?:functional|behaviou?r(?:al)?|user-visible|semantic)\schanges?
                    |changes?\s(?:in|of|to)\s(?:behaviou?r|functionality|(?:the\s)?generated\scode))
            | (?-i:NFCI?) | non-?functional\schange | purely\scosmetic
            | (?:not|n't)\s(?:change|affect)\s(?:the\s|any\s)?behaviou?r
            | behaviou?r\sis\s(?:unchanged|the\ssame) )\b""",
    FLAGS,
)
# "cleanup" is also what C++ runs at the end of a scope, so it must open the subject or end it.
TIDYING = re.compile(
    r"""^(?:(?:minor|small|some|further|trivial|code|a|slightly)\s)*
         (?: simplif\w+ | clean\w*[\s-]?ups?\b | tid(?:y|ies) | refactor\w* | renam\w+ | reformat
           | re-?indent | factor\sout | reorgani[sz]e | restructure | streamline | moderni[sz]e
           | de-?duplicate | consolidate | constify | polish | cosmetic | style | formatting
           | (?:use|add|introduce|extract)\s(?:an?\s|the\s)?(?:\S+\s)?helper
           | move\s.{1,60}\sto\s(?:its\sown|a\s(?:separate|new|helper))
           | (?:remove|drop|delete)\s(?:\S+\s){0,2}?
             (?:(?:now-)?(?:unused|redundant|unneeded|unnecessary)|dead|obsolete|leftover|duplicate)
           | fix\s(?:up\s)?(?:the\s)?(?:formatting|style|spelling|coding\sstyle) )
       | \b(?:clean-?ups?|tidy-?ups?|refactoring|simplification)(?:\s[\[(].{0,40})?\.?$""",
    FLAGS,
)
JUST_TIDYING = re.compile(
    r"""(?:^|\b(?:just|only|merely|purely|this\sis)\s) (?:an?\s)? (?:(?:small|minor|pure)\s)?
        (?:clean-?up|tidy-?up|refactoring|simplification)(?:\s(?:of|only)\b|\.)""",
    FLAGS | re.MULTILINE,
)
STILL_WRONG = re.compile(
    r"\b(?:still (?:ICE|crash|fail)|ICEs?\b|crash|miscompil|wrong[ -]code|missed a)", re.IGNORECASE
)


def is_for_bug(message: str, number: int) -> bool:
    """Whether a message declares this bug or claims to fix it, and does not just name it."""
    title, lines = title_of(message), "\n".join(BUG_LINE.findall(message))
    is_listed = _has_number(lines, number)
    if _has_number(title, number):
        return is_listed or not _is_in(AS_OBSTACLE, title, number)
    if _is_in(FIX_CLAIM, message, number):
        return True
    if is_listed:
        return not (bug_numbers(title) and _is_in(DISCLAIMED, message, number))
    is_aside = _is_in(IN_PASSING, message, number) or _is_in(AS_OBSTACLE, message, number)
    return not (is_aside or bug_numbers(f"{title}\n{lines}"))


def title_of(message: str) -> str:
    """The first line of a message, which git calls its subject."""
    return message.partition("\n")[0]


def says_partial(subject: str, message: str) -> bool:
    """Whether a message says that its commit does not finish the job."""
    if not COPIED_SUMMARY.match(subject):
        if nth := NTH_OF.search(subject):
            return nth[2].lower() == "n" or int(nth[1]) < int(nth[2])
        if PARTIAL_TITLE.search(subject):
            return True
    lower = message.lower()
    return bool(PARTIAL_HINT.search(lower) and PARTIAL.search(" ".join(lower.split())))


def finishes_earlier_fix(message: str) -> bool:
    """Whether a message says that the bug outlived an earlier commit for it."""
    lower = message.lower()
    has_hint = any(word in lower for word in ("still", "incomplete", "enough", "insufficient"))
    return has_hint and bool(OUTLIVED_A_FIX.search(" ".join(lower.split())))


def says_no_change(message: str) -> bool:
    """Whether a message says that the compiler behaves as before."""
    lower = message.lower()
    has_hint = any(
        word in lower for word in ("functional", "behavio", "nfc", "cosmetic", "no chan")
    )
    return has_hint and bool(NO_CHANGE.search(message))


def reads_as_tidying(subject: str, message: str) -> bool:
    """Whether a message speaks only of tidying. A bug's first fix may well read so too."""
    if says_no_change(message):
        return True
    if STILL_WRONG.search(message.partition("\n")[2] if COPIED_SUMMARY.match(subject) else message):
        return False
    if TIDYING.search(without_tags(subject)) and message.startswith(subject):
        return True
    notes = [e.note for e in changelog_entries(message) if e.part is SourcePart.COMPILER]
    return bool(JUST_TIDYING.search(message) or (notes and all(map(TIDYING.search, notes))))


def _is_in(pattern: re.Pattern[str], message: str, number: int) -> bool:
    return number in bug_numbers("\n".join(pattern.findall(message)))


def _has_number(text: str, number: int) -> bool:
    """In a subject or on a PR line, "[4242]" and "PR4000, 4242" name the bug as well."""
    return str(number) in BARE_NUMBER.findall(text) or number in bug_numbers(text)
