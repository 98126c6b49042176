"""What a person's comment takes back: an earlier comment, a bisection, a fix or a commit."""

import re
from dataclasses import dataclass
from functools import lru_cache

from bugarchive.gcc.cue_words import NOT
from bugarchive.gcc.markers import TRUNK, branch_of_version
from bugarchive.gcc.references import bug_numbers
from bugarchive.gcc.revisions import Revision, find_revisions

# People say such things at the top of a comment, and what follows is mostly pasted output.
MOST_CHARACTERS = 3000

SENTENCE_END = re.compile(r"(?<=[.!?])\s+|\n\s*\n")
HINT = re.compile(
    r"ignor|disregard|scratch|mind|forget|wrong|mistak|retract|withdr|soon|alarm|sorry|oops|actual"
    r"|correct|meant|still|persist|remain|back|again|not|n't|rever|bisect|older|before|predat|latent"
    r"|existing|unmask|expos|uncover|trigger|reveal|instead|real|innocent|herring|strike|no[,.:]"
    r"|nope|undo|undid|my bad|typo|intended|visible|redid|redo|as before|too\b"
)
# A supposition, a question or a plan states nothing.
UNSURE = re.compile(
    r"""\?$ | \b(?: if | unless | whether | should | would | could | will | may | might | going\sto
                  | i'll | we'll | plan | propose | suggest | please\s(?!ignore|disregard) )\b""",
    re.VERBOSE,
)
EARLIER_WORDS = r"""(?: (?:my|the|that)\s(?:(?:last|previous|earlier|above|prior)\s)?
                        (?:comment|message|remark|note|claim|post|statement)
                      | the\sabove | what\si\s(?:said|wrote) | (?:comment\s?\#?|\#c|c\#)\d{1,6} )"""
DISOWNS = re.compile(
    rf"""\b(?: (?<!not\s)(?<!n't\s)(?<!we\s)
               (?:ignore|disregard|scratch|strike|forget|retract|withdraw)
               \s(?:about\s)?(?:{EARLIER_WORDS}|(?:that|this|me)(?=[.,;:!]|$))
             | never\s?mind(?!\s(?:the|about)\b)
             | take\s(?:that|it|this)\sback | take\sback\s{EARLIER_WORDS}
             | spoke\stoo\s(?:soon|early) | false\salarm | i\swas\s(?:wrong|mistaken)(?!\sabout)
             | {EARLIER_WORDS}\s(?:is|was)\s(?:wrong|incorrect|mistaken|bogus|a\smistake
                                             |(?:meant\s)?for\s(?:another|a\sdifferent))
             | (?:^|(?<=,\s)|(?<=the\s))wrong\s(?:bug|pr)\b(?!\snumber)
             | that\s(?:can't|cannot)\sbe\sright
             | that\swas\s(?:with\s)?an?\s(?:release|old|stale|patched)\s(?:build|tree|compiler)
             | (?<!we\s)(?:tested|used|ran|tried|built|was\s(?:test|us)ing)
               \s(?:with\s)?the\swrong )""",
    re.VERBOSE,
)
WRONG_NUMBER = re.compile(
    r"""\b(?:wrong|typo\sin\sthe|mistyped\sthe|typoed\sthe)\s(?:pr|bug)\snumber
      | \b(?:commits?|those|that)\s(?:above\s)?(?:was|were|is)
        \s(?:meant|intended)\sfor\s(?:pr|bug)""",
    re.VERBOSE,
)
COMMENT_NUMBER = re.compile(r"(?:comment ?#?|#c|c#)(\d{1,6})")
THAT_COMMIT = r"(?:that|this|the\s(?:blamed|bisected))\s(?:commit|revision|change|patch|one)"
DENIES_BISECTION = re.compile(
    rf"""\b(?: bisect\w*(?:\s(?:result|above|run))?\s(?:was|is|went|must\s(?:be|have\sbeen)|seems)
               \s(?:\w+\s)??(?<!not\s)(?:wrong|bogus|incorrect|off|flawed|faulty|bad|invalid|mistaken
                             |misleading|astray|a\s(?:mistake|red\sherring))
             | (?:wrong|bad|bogus|botched|faulty|incorrect|ignore\s(?:my|the|that)
                 |(?:disregard|retract|withdraw)\s(?:my|the|that)|(?:messed|screwed)\sup\s(?:my|the)
                 |(?:mistake|error)\s(?:in|while|during)(?:\s(?:my|the))?|wrong\sabout\sthe)\sbisect
             | mis-?bisect | bisected\s(?:\w+\s)?(?:wrong|incorrectly) | blamed\sthe\swrong
             | (?:{THAT_COMMIT}|^that|(?<=,\s)that)(?:\sis|\swas|'s)
               (?:\s(?:innocent|a\sred\sherring)|(?:\snot|n't)\s(?:the\s(?:culprit|cause)|to\sblame))
             | {THAT_COMMIT}\s(?:is\sunrelated|has\snothing\sto\sdo)
             | (?:not|n't)\s(?:caused\sby|due\sto|start\swith)\s{THAT_COMMIT}
             | (?:(?:also|already)\s(?:fail|crash|ice|happen)\w*
                 |(?:fail|crash|ice|happen)\w*\s(?:also|already|even))
               \s(?:before|without)\s(?:{THAT_COMMIT}|(?:that|it)(?=[.,;]|$))
             | (?:fail|crash|ice|happen)\w*\s(?:before|without)\s(?:{THAT_COMMIT}|that|it)
               ,?\s(?:too|as\swell)
             | (?:revision|commit)\s(?:just\s)?before\s(?:it|that)\s(?:also\s)?(?:fail|crash|ice)
             | no[,:.]\sit\salready\s(?:fail|crash|ice)\w*\s(?:with|at|in)\sr\d[\w-]*
             | predates\s{THAT_COMMIT}
             | reverting\s(?:it|that|{THAT_COMMIT})\s(?:does|did)\s?{NOT}\s(?:help|fix) )""",
    re.VERBOSE,
)
STILL_FAILS = re.compile(
    rf"""\b(?: still\s(?:\w+\s)?? (?: fail\w* | crash\w* | ice[sd]?\b | iceing | segfault\w*
                 | reproduc\w+ | happen\w* | occurs? | there\b | present | miscompil\w+ | hangs?
                 | broken | abort\w* | rejected | wrong | unfixed | (?:see|get|hit)(?:ting|ing)?\s
                   (?:it|this|(?:the|an?)\s(?:same\s)?(?:ice|crash|failure|error|bug|problem)) )
             | (?:not|n't)\s(?:(?:actually|really|yet|been|fully)\s){{0,2}}(?:fixed|gone)
             | {NOT}\s(?:actually\s|really\s)?fix\s(?:it|this|the\s(?:bug|ice|crash|problem))
             | (?:bug|ice|crash|problem|issue|failure|it)(?:\s(?:persists|remains(?=[.,]|\son|$))
                 |(?:\sis|'s|\shas\scome|\scame)\sback\b)
             | (?:fails|crashes|ices|failing|crashing)\s(?:again|(?:just\s)?as\sbefore)
             | (?:only|just|merely)\s(?:went\slatent|hid(?:den|es)?\b|mask(?:ed|s)
                                       |made\s(?:it|the\s\w+)\slatent) )""",
    re.VERBOSE,
)
# "no longer sure that it still fails", "it still fails before the fix", "a related test"
OTHER_FAILURE = re.compile(
    rf"{NOT} still"
    r"|\b(?:pr|bug) ?\d+ (?:is )?still|\breverted (?:the \w+|it) and\b"
    r"|\b(?:(?<!as )before|without|older|similar|related|variant|another|different|backport\w*)\b"
)
CORRECTS = re.compile(
    r"""^(?:actually|sorry|oops|correction|no|nope|my\s(?:bad|mistake)|err?m?|rather)\b[,.:!\s]
      | \b(?: i\smeant | make\sthat | (?:real|actual|true|right|correct)\s(?:culprit|commit|revision
              |fix|cause) | (?:actually|really)\s(?:start|beg[ia]n|caused|fixed|introduced)\w*
            | re-?bisect\w* | re(?:did|done)\sthe\sbisect\w*
            | bisect\w*\sagain | (?:new|second|fresh)\sbisect\w*
            | instead[.!]?$ )""",
    re.VERBOSE,
)
ONLY_EXPOSED = re.compile(
    r"""\b(?: (?:only|just|merely|simply)\s(?:have\s)?
              (?:(?:expos|uncover|reveal|unmask)\w*|trigger(?:ed|s(?=\s(?:it|this|an?|the)\b)))
            | made\s(?:it|this|the\s\w+)\svisible
            | (?:underlying|real)\s(?:bug|problem|issue)\sis\s(?:\w+\s)?older
            | (?<!went\s)(?<!gone\s)(?<!go\s)(?<!goes\s)(?<!became\s)(?<!made\sit\s)(?<!now\s)
              latent(?!\s(?:on\strunk|again|since\sr|with\sr|after\sr))
            | (?:expos|uncover|reveal|unmask)\w*
              \s(?:by|an?\s(?:\w+\s)?(?:pre-?)?(?:existing|old\w*))
            | pre-?existing\s(?:bug|problem|issue) | (?:exposed|uncovered)\s(?:it|this)\b )""",
    re.VERBOSE,
)
EXPOSURE_HINTS = (
    "latent",
    "expos",
    "uncover",
    "trigger",
    "reveal",
    "unmask",
    "existing",
    "visible",
    "older",
)
NOT_LATENT = re.compile(rf"{NOT}(?: \w+){{0,3}} (?:latent|expos)")
UNDONE = r"(?:reverted|backed\sout|rolled\sback|undone|undid|withdrawn|withdrew)"
WORK = r"(?:fix(?:es)?|patch(?:es)?|changes?|commits?|backports?|it|this|that|them|both|r\d[\w-]+)"
HAS_REVERTED = re.compile(
    rf"""(?: ^(?:(?:now|so|patch|fix|backport|change|commit),?\s)?
           | ^(?!i\s|we\s)\w+\s(?=reverted\s(?:it|this|that|the\s(?:fix|patch))\b)
           | \band\s(?:has\sbeen|was)\s(?:since\s)?
           | \b(?:i|we)(?:'ve|\shave|\shad)?\s(?:(?:now|just|also|therefore|temporarily)\s)* )
         (?:{UNDONE}(?!\sto\b)|(?:backed|rolled|taken|took)\s(?:the\s|my\s)?{WORK}\s(?:out|back))
       | \b(?:i|we)\s(?:have\s)?had\sto\s(?:revert|back\s(?:\w+\s){{0,2}}out|undo|roll\sback)
       | \b(?:{WORK}|g:\w+)(?:\s(?:for|on|to|from|in)(?:\s[\w.+/-]+){{1,4}}?)?
         \s(?:was|were|got|is(?:\snow)?|ha(?:s|ve)\s(?:now\s|since\s)?been|had\sto\sbe)
         \s(?:(?:now|later|since|also|then|temporarily)\s)?{UNDONE}""",
    re.VERBOSE,
)
# A trial in somebody's own tree, or the revert of the commit that caused the bug.
OTHER_REVERT = re.compile(
    r"""\b(?: local(?:ly)? | (?:my|our)\s(?:own\s)?(?:tree|copy|build|checkout|package|distr\w+)
            | downstream | came\s+back | summary | title | milestone | priority
            | when | once | to\s(?:test|check|see|confirm) | offending | culprit | part(?:ial)?ly
            | part\sof | (?<!not\s)fixed | fixes\s(?:it|this|the) | goes\saway | went\saway
            | is\sgone
            | re-?(?:appl|land|commit)\w+ | (?:that|which)\s(?:caused|introduced)\sthis )\b""",
    re.VERBOSE,
)
REASON = re.compile(r"\b(?:because|since|as it|it broke|but|due to)\b|;|\b(?:stays|remains)\b|,")
# "reverted in r14-200" names the revert, and not what went.
BY_REVISION = re.compile(r" (?:in|by|with|as) (?:commit )?(?:r\d|g:)\S+")
HARM_DONE = re.compile(r"\b(?:caused|broke|introduced|triggered) (?:pr|bug) ?[\w+/]*\d")
AGAIN = re.compile(r"\b(?:again|too|as well|also)\b")
# "the 13 branch", "gcc-13", "13.2", "on 4.9"
SERIES = re.compile(
    r"""(?: \b(?:gcc|g\+\+|gfortran)[\s-]? | \b(?:on|for|in|with|from|and|to)\s(?:the\s)?
          | (?<![\w.-])(?=\d\d?\.\d|\d\d?\s(?:release\s)?(?:branch|backport)) )
        (\d\d?(?:\.\d\d?)?)(?![\w%-]|\s(?:bits?|bytes?|targets?|tests?|cases?))""",
    re.VERBOSE,
)
ON_TRUNK = re.compile(r"\b(?:trunk|master|mainline|head)\b")
ON_BRANCHES = re.compile(r"\b(?:backports?|branch(?:es)?)\b")


@dataclass(frozen=True, slots=True)
class Whereabouts:
    """The commits and branches of which a sentence speaks. With none, it speaks of the whole bug.

    `on_a_branch` is for "the backport" and "the release branches", which name no number.
    """

    revisions: tuple[Revision, ...] = ()
    branches: tuple[str, ...] = ()
    bugs: frozenset[int] = frozenset()
    on_a_branch: bool = False
    is_repeated: bool = False


@dataclass(frozen=True, slots=True)
class Retraction:
    """What a comment takes back without having to name a revision.

    `disowns` withdraws comment `disowned_number`, or else its author's last. `corrects` says that
    a revision named here replaces the one named before. `failures` are where the bug is still
    seen, and `reverts` where a commit is said to have been reverted.
    """

    disowns: bool = False
    disowned_number: int | None = None
    denies_bisection: bool = False
    corrects: bool = False
    only_exposed: bool = False
    is_wrong_number: bool = False
    failures: tuple[Whereabouts, ...] = ()
    reverts: tuple[Whereabouts, ...] = ()


NO_RETRACTION = Retraction()


def read_retraction(prose: str) -> Retraction:
    """Reads a comment's own prose, without what it quotes or pastes."""
    return _retraction_in(prose[:MOST_CHARACTERS].lower().replace("’", "'"))


@lru_cache(maxsize=2048)  # A comment is read for its revisions, and again for its versions.
def _retraction_in(prose: str) -> Retraction:
    hinted = [" ".join(each.split()) for each in SENTENCE_END.split(prose) if HINT.search(each)]
    stated = [sentence for sentence in hinted if not UNSURE.search(sentence)]
    if not hinted:
        return NO_RETRACTION
    disowning = next(filter(None, map(DISOWNS.search, stated)), None)
    number = COMMENT_NUMBER.search(disowning[0]) if disowning else None
    return Retraction(
        disowns=bool(disowning),
        disowned_number=int(number[1]) if number else None,
        denies_bisection=any(map(DENIES_BISECTION.search, stated)),
        corrects=any(map(CORRECTS.search, stated)),
        is_wrong_number=any(map(WRONG_NUMBER.search, stated)),
        only_exposed=any(map(says_only_exposed, hinted)),
        failures=tuple(
            whereabouts(sentence)
            for sentence in stated
            if STILL_FAILS.search(sentence) and not OTHER_FAILURE.search(sentence)
        ),
        reverts=tuple(
            _what_was_reverted(sentence, found)
            for sentence in hinted
            if (found := HAS_REVERTED.search(sentence))
            and not (UNSURE.search(sentence[: found.end()]) or sentence.endswith("?"))
            and not OTHER_REVERT.search(sentence)
        ),
    )


def _what_was_reverted(sentence: str, found: re.Match[str]) -> Whereabouts:
    lead = HARM_DONE.sub("", sentence[: found.end()])
    return whereabouts(lead + BY_REVISION.sub("", REASON.split(sentence[found.end() :])[0]))


def says_only_exposed(sentence: str) -> bool:
    """Whether a sentence says that the blamed commit only brought an older bug to light."""
    sentence = sentence.lower()
    has_hint = any(word in sentence for word in EXPOSURE_HINTS)
    return has_hint and bool(ONLY_EXPOSED.search(sentence)) and not NOT_LATENT.search(sentence)


def branch_said(sentence: str) -> str:
    """The one branch on which a sentence puts its one commit, or ""."""
    where = whereabouts(sentence)
    if len(where.revisions) != 1 or len(set(where.branches)) != 1:
        return ""
    # "Fixed for GCC 9" is said of a commit to trunk as well.
    return where.branches[0] if where.on_a_branch != (TRUNK in where.branches) else ""


def whereabouts(sentence: str) -> Whereabouts:
    """The commits, branches and bugs that a sentence names."""
    sentence = sentence.lower()
    branches = [branch for each in SERIES.findall(sentence) if (branch := branch_of_version(each))]
    return Whereabouts(
        revisions=tuple(spelling.revision for spelling in find_revisions(sentence)),
        branches=(*branches, TRUNK) if ON_TRUNK.search(sentence) else tuple(branches),
        bugs=frozenset(bug_numbers(sentence)),
        on_a_branch=bool(ON_BRANCHES.search(sentence)),
        is_repeated=bool(AGAIN.search(sentence)),
    )
