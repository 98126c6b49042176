"""What the words around a revision say of it: ordered cues, of which the first to hold wins.

Cues read a `RevisionSentence`: lower case, one line, filler removed, other revisions shown as `§`.
"""

import re
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache

from bugarchive.gcc.cue_words import (
    AUXILIARY,
    BEFORE,
    BISECTED,
    CAUSED_BY,
    CODE,
    CULPRIT,
    CURES,
    DID_WELL,
    DOUBT,
    FAILS,
    FROM_THEN_ON,
    GONE,
    HARM,
    HARMS,
    HEDGE,
    MENDED,
    NOT,
    PREPOSITION,
    SINCE,
    STARTED,
    STAYS_AWAY,
    SUBJECT,
    THIS_BUG,
    WHERE,
    WORKS,
    words,
)
from bugarchive.gcc.sentences import RevisionSentence


class Meaning(Enum):
    """What a sentence says of a revision, strongest first.

    IMPLICATED is a commit whose doings a fix recounts. GOOD and BAD are results of a trial.
    """

    BLAMED = auto()
    CLEARED = auto()
    NO_FIX = auto()
    FIXED = auto()
    IMPLICATED = auto()
    GOOD = auto()
    BAD = auto()
    NOTHING = auto()


@dataclass(frozen=True, slots=True)
class Cue:
    """A wording that gives a revision a meaning: `before` ends at it and `after` begins at it.

    Patterns are compiled on first use: most commands never read a comment.
    """

    meaning: Meaning
    before: str = ""
    after: str = ""
    keeps_filler: bool = False

    def holds(self, sentence: RevisionSentence) -> bool:
        before = sentence.lead if self.keeps_filler else sentence.before
        if self.after and not _beginning(self.after).match(sentence.after):
            return False
        return not self.before or bool(_ending(self.before).search(before))


BLAMED, CLEARED, NO_FIX, FIXED, IMPLICATED, GOOD, BAD, NOTHING = Meaning

SAME_CLAUSE = r"(?:(?! but )[^,;])*"

DOUBTS = (
    # "Was this caused by R?", "I wonder whether R broke it", "I would have thought R fixed it"
    Cue(
        NOTHING,
        r"(?:^|, )(?:is|was|did|does|do|has|are|were|can|could|would|what about)\b[^,]*",
        r"[^,]*\?",
    ),
    Cue(
        NOTHING,
        rf"(?:whether|(?:sure|know|wonder\w*|check\w*|see|verif\w+|unclear) if){SAME_CLAUSE}",
    ),
    Cue(
        NOTHING,
        rf"(?:thought|hoped|supposed to|should have|no evidence"
        rf"|{NOT} (?:checked|verified|confirm\w*)){SAME_CLAUSE}",
    ),
    Cue(NOTHING, r"(?:wrongly|mistakenly) (?:(?:point|bisect|attribut)\w* (?:to|at)|blame[sd])"),
    # Work still to do: "Please try again after R", "I will bisect starting from R"
    Cue(
        NOTHING,
        rf"(?:please|(?:i|we)(?: will|'ll)|re-?test|should be (?!fixed){WORKS}){SAME_CLAUSE}",
    ),
    # What a person did, and when.
    Cue(NOTHING, rf"(?:{NOT} (?:tested|tried|(?:re)?built|updated|looked)){words(3)} {SINCE}"),
    Cue(NOTHING, rf"(?:(?:re|reg)?tested|rebased|^versions|^compilers) {SINCE}"),
    # It may be the bug that the code is accepted, or its end.
    Cue(NOTHING, rf"^(?:trunk|master|mainline) accepts{words(2)} {SINCE}"),
    # One of two is innocent.
    Cue(NOTHING, r"either|(?:either|by|with|to) §,? or"),
    Cue(NOTHING, after=r"or (?:\w+ )?§"),
    # Another bug's history, or some code's.
    Cue(
        NOTHING,
        r"(?:pr|bug) ?[\w+/-]*\d(?:,? which)?(?: (?:was|is|got|has been) \w+ed| started)"
        r" (?:by|in|with)",
    ),
    Cue(
        NOTHING,
        rf"(?:{CODE}|warning) (?:exists|has existed|(?:is|has been) "
        r"(?:available|supported|deprecated|unused|dead|enabled|there))(?: by default)? since",
    ),
    Cue(
        NOTHING,
        rf"{CODE}(?: at \S+)?(?: (?:was|were|is|has|have|been|which|that))*"
        r" (?:added|introduced) (?:by|in|with|at)",
        rf"(?!{FAILS})",
    ),
)
DENIALS = (
    Cue(
        CLEARED,
        rf"(?:{NOT}(?: (?:be|been|have|seem|appear|to|a|really|actually|directly))*"
        rf"|nor (?:is|was) it|{DOUBT}{words(4)})"
        rf" (?:{CAUSED_BY}|related to|(?:start\w*|beg[ia]n|regress\w*|introduced) {PREPOSITION})",
    ),
    Cue(CLEARED, r"wrong about|^forget(?: about)?|§,? (?:and )?not"),
    Cue(CLEARED, r"^not", r"but §"),
    Cue(CLEARED, r"unrelated to|nothing to do with|independent of|predates|rule[sd]? out"),
    Cue(CLEARED, after=rf"{AUXILIARY}{HARMS} (?:nothing|no)"),
    Cue(CLEARED, rf"{DOUBT}(?: that)?", rf"{AUXILIARY}(?:{HARMS}|(?:the )?{CULPRIT})"),
    Cue(
        CLEARED,
        after=rf"{AUXILIARY}(?:innocent|unrelated|irrelevant|a red herring|(?:do\w* |did )?{NOT} "
        rf"{AUXILIARY}(?:(?:the |really )*{CULPRIT}|caused?|related|break|introduce|the problem))",
    ),
    Cue(
        CLEARED,
        rf"revert\w*{words(4)}",
        rf"(?:\S+ ){{0,5}}(?:{NOT} (?:help|fix|change|make)|makes no|has no|still {FAILS})",
    ),
    Cue(CLEARED, r"(?:still|also|even)\b.* with", "reverted"),
    Cue(
        CLEARED,
        rf"(?:(?:already|also) {FAILS}|{FAILS}{words(2)} (?:already|also|even))"
        rf" (?:{BEFORE}|without)",
    ),
)
NO_CHANGE = (
    Cue(NO_FIX, rf"(?:{NOT}|partial(?:ly)?|partly){words(2)} {MENDED}{words(3)}"),
    Cue(NO_FIX, after=rf"{AUXILIARY}(?:(?:does|did) )?{NOT} (?:\w+ly )?(?:fix|help|cure|the fix)"),
    Cue(NO_FIX, rf"still {FAILS}{words(3)} (?:after|despite)"),
    Cue(
        NOTHING,
        r"(?:still|persists?|remains?|unchanged|continues? to)\b[^,;]* after|since at least",
    ),
    Cue(NOTHING, rf"(?:even|at least|some ?time|somewhere|shortly|soon|built|updated) {SINCE}"),
    Cue(NOTHING, "after", r"(?:\S+ ){0,4}still"),
    Cue(NOTHING, rf"(?:no (?:change|difference)|nothing{words(1)} changed|^same \w+) {SINCE}"),
    Cue(NOTHING, rf"(?:same|both|identical|{FAILS}){words(2)} before (?:and|or|as well as) after"),
    Cue(NOTHING, "since", r"or (?:earlier|before)|at least"),
    # A bug that went latent is not fixed.
    Cue(NOTHING, after=r"(?!but|and|.*revert)(?:\S+ ){0,5}(?:is|go|it) latent$"),
    Cue(NOTHING, rf"(?:compiles|builds|runs) {WORKS} after"),
    Cue(
        NOTHING,
        r"(?:(?:went|gone|goes|became|made|become|is|been)(?: it)? latent|hidden|masked"
        rf"|papered over|worked around){words(3)} (?:with|by|in|{SINCE})",
    ),
)
REVERTS = (
    Cue(
        BLAMED,
        rf"(?:revert(?:ing|ed)?|back(?:ing|ed)? out|undoing){words(4)}",
        rf"(?:\S+ ){{0,8}}{CURES}",
    ),
    Cue(BLAMED, rf"(?:{CURES}|none of)\b.* (?:revert(?:ing)?|reversion of|revert of)"),
    Cue(BLAMED, rf"(?:{CURES}|none of)\b.* (?:with|if|when|once)", "(?:is |was )?reverted"),
    Cue(BLAMED, "^without", rf"(?:it|this|the \S+) {WORKS}$"),
    Cue(BLAMED, rf"{SUBJECT}{WORKS}(?: fine)? without"),
    Cue(BLAMED, after=rf"(?:and § )?(?:is |are )?reverted,? (?:\S+ ){{0,4}}{CURES}"),
    Cue(FIXED, after=r"(?:\S+ ){0,5}go away,? and is (?:the|a) (?:\w+ )?fix"),
    # Without a revert, making a bug go away is said of commits that only hide it.
    Cue(NOTHING, after=r"(?!but|and)(?:\S+ ){0,5}go away$"),
)
PLAIN_FIX = Cue(
    FIXED,
    rf"(?:{MENDED}|(?:^|(?:this|it) (?:was|is|has been) )(?:implemented|addressed)),?{WHERE}"
    rf"(?:(?: \(?|-){PREPOSITION}| thanks to| as (?:part|an? \S+(?: effect)?) of)?,?",
)
FIXES = (
    PLAIN_FIX,
    Cue(FIXED, r"fixed by \w+(?: \w+)? (?:in|with)"),
    Cue(FIXED, r"(?:reverse bisect\w*|bisect\w* the fix).* to"),
    Cue(FIXED, "with|as of", rf"(?:\S+ ){{1,3}}(?={GONE})no longer"),
    Cue(FIXED, "^with", rf"{THIS_BUG} (?:is (?:now )?fixed|is gone|{GONE})$"),
    Cue(FIXED, rf"(?:commit|patch|change) (?:that|which) fixe[sd] {THIS_BUG}(?: is)?"),
    Cue(FIXED, r"fixing (?:commit|revision) (?:is|was)"),
    Cue(FIXED, rf"{SUBJECT}(?:is (?:ok|fine)|we (?:now )?(?:optimi|vectori)[sz]e \w+) {SINCE}"),
    Cue(
        FIXED,
        rf"(?:the {HARM} stopped|(?:not|no longer) an? {HARM}|^all (?:is )?good"
        rf"|(?:accepted|compiles) again){WHERE} (?:with|{SINCE})",
    ),
    Cue(FIXED, SINCE, r"so (?:\w+ ){0,3}fixed"),
    Cue(
        FIXED,
        rf"(?:{GONE}|{WORKS} again|start(?:s|ed) (?:to )?(?:{WORKS}|be optimi[sz]ed)){WHERE}"
        rf" (?:with|in|from|{SINCE})",
    ),
    Cue(FIXED, rf"{SUBJECT}(?:now )?(?:works|passes|compiles)(?: fine)?{WHERE} {SINCE}"),
    Cue(FIXED, rf"(?:{STAYS_AWAY}|{GONE}(?: it| this)?){WHERE} {FROM_THEN_ON}"),
    Cue(FIXED, FROM_THEN_ON, rf"(?:on(?:wards?)?,? )?(?:\S+ ){{0,3}}(?:{STAYS_AWAY}|{GONE})"),
    Cue(
        FIXED,
        rf"(?:^|^patch |fix (?:was |is )?)(?:committed|pushed|backported){words(5)} (?:as|in)",
    ),
    Cue(FIXED, rf"(?:^|the )fix(?: is| was|(?: has)? (?:went in|landed){WHERE}(?: as| with)?)?"),
    Cue(
        FIXED,
        rf"{SINCE}|starting (?:with|from)",
        rf"(?:it|this|we|the \S+) (?:now )?(?:(?:is|was) fixed|works|passes|compiles fine|{GONE})"
        rf"|the {GONE}",
    ),
    Cue(
        FIXED,
        after=rf"(?!will|may|might|could){AUXILIARY}"
        rf"(?:(?:fix(?:es|ed)?|(?:re)?solve[sd]?|cure[sd])(?: {THIS_BUG}(?! but)|$)|the fix$)",
    ),
)
BLAME_BEFORE = (
    Cue(BLAMED, rf"{CAUSED_BY}|{STARTED}|{SINCE}|{BISECTED}"),
    Cue(BLAMED, r"(?:start|beg[ia]n)\w* (?:\w+ )?(?:earlier|later|before that),? (?:with|at|in)"),
    # "The culprit seems to be R", "My guess is R", "Fixes: R"
    Cue(
        BLAMED,
        rf"(?:{CULPRIT}|first (?:bad|broken|failing)|offending|breaking|guess|blame|^fixes"
        rf"|suspecting|regression point|first (?:revision|commit) (?:to|that) {FAILS})"
        r"(?: (?:commit|revision|change|compiler|here|is|was|it|that|would|might|seems|appears"
        rf"|to|be|at|{HEDGE}))*",
    ),
    Cue(
        BLAMED,
        r"(?:commit|patch|change|revision) (?:that |which )?(?:caus|broke|introduc|trigger)\w*"
        rf" {THIS_BUG}(?: is| was)?",
    ),
    Cue(BLAMED, r"test(?: ?case)?s? (?:added (?:in|by)|introduced (?:in|by)|from)", FAILS),
    Cue(
        BLAMED,
        "with|as of",
        rf"(?!which)(?:\S+ ){{1,3}}(?:now {FAILS}|no longer|start(?:s|ed) (?:to )?{FAILS})",
    ),
    # "Confirmed, most likely R."
    Cue(
        BLAMED,
        rf"(?:^|(?<=[,;] )|confirmed |so |it's |it is |that's )"
        rf"(?:{HEDGE}|mine|^it's|i think|i bet|looks like|must be)",
        r"(?!\w)|then|again|too|as well",
    ),
    # A pasted commit is announced: "The following patch seems to cause it:", "This change:"
    Cue(
        BLAMED,
        rf"(?:(?:{SINCE}|due to|caused by|(?:start|beg[ia]n)\w* with) (?:this|the following)"
        rf"{words(2)} (?:commit|change|patch)\b[^:]*"
        r"|(?:this|following) (?:commit|change|patch)\b[^:]*"
        r"\b(?:caus|trigger|start|broke|break)[^:]*"
        rf"|^(?:on \S+ )?this change|^{BEFORE} this (?:commit|change)):(?: commit)?",
        keeps_filler=True,
    ),
    Cue(BLAMED, r"^(?:from|following)", rf"(?:\S+ ){{0,6}}{FAILS}"),
    Cue(BLAMED, "from", r"and on|onwards?|on(?:$|,| (?:the|we|it|this))"),
    Cue(BLAMED, rf"(?:{DID_WELL}|didn't {FAILS}){words(3)} (?:{BEFORE}|until)"),
    Cue(
        BLAMED,
        rf"(?:^|(?<=[;}}-] )){BEFORE}",
        rf"(?!.*\b(?:{FAILS}|also|already|too|as well|latent)\b).*\b{DID_WELL}",
    ),
)
BLAME_AFTER = (
    # "gcc trunk (R) breaks ..." names the compiler that was tried.
    Cue(
        BAD,
        r"gcc|trunk|master|snapshot|version|branch|today|nowadays|current"
        r"|as of|at|using|\d+\.[\d.]+",
        rf"{AUXILIARY}{HARMS}",
    ),
    Cue(
        BLAMED,
        after=rf"(?:(?:and |/)?§ )*{AUXILIARY}(?:{HARMS}|fallout|outfall|the one$"
        rf"|the (?:commit|revision|one|change) (?:that|which) {HARMS}|suspicious"
        rf"|(?:as )?(?:the |a )?(?:(?:most )?likely |possible |real )?{CULPRIT}"
        r"|(?:as )?the first (?:bad|failing|broken"
        rf"|(?:revision|commit){words(3)} (?:where|that|to|which)))",
    ),
    Cue(BLAMED, r"(?:regression|slowdown)(?: on \S+)? with"),
)
# "R is OK", "R - crash"
LINK = r"(?:[-:=>] ?)*(?:(?:is|was|it|still|already|also|compiles|builds|the|last|known) )*"
OUTCOMES = (
    Cue(GOOD, after=rf"{LINK}(?:{WORKS}|(?:does|did)(?: not|n't) (?:{FAILS}|have))"),
    Cue(BAD, after=rf"{LINK}(?:{FAILS}|gave|gives|(?:does|did)(?: not|n't))"),
    Cue(
        GOOD,
        rf"(?:{NOT} (?:{FAILS}|happen|occur)|(?<!not )(?<!n't ){WORKS})"
        rf"(?: (?:fine|known|rev|is|was|build|version|compiler))*(?: {PREPOSITION}| for| on)?",
    ),
    Cue(BAD, rf"{FAILS}(?: (?:rev|is|was))*(?: {PREPOSITION}| for| on)?"),
    Cue(BAD, "with|at|as of", rf"(?:\S+ ){{0,6}}{FAILS}"),
)
# A summary has no room for the version tested, so weaker words blame there.
SUMMARY_BLAME = (
    Cue(BLAMED, r"by|with|from|following|(?:breaks?|broken|fails?) (?:as of|in)|new test.* in"),
    Cue(BLAMED, r"^\[?|.*\]", r"regression|fail(?:s|ed)"),
)

CAUTION = (*DOUBTS, *DENIALS, *NO_CHANGE)
COMMENT_CUES = (*CAUTION, *REVERTS, *FIXES, *BLAME_BEFORE, *BLAME_AFTER, *OUTCOMES)
SUMMARY_CUES = (*CAUTION, PLAIN_FIX, *BLAME_BEFORE, *BLAME_AFTER, *SUMMARY_BLAME)


def meaning_of(sentence: RevisionSentence, cues: tuple[Cue, ...]) -> Meaning | None:
    """The meaning of the first cue that holds. None lets a list share one meaning."""
    return next((cue.meaning for cue in cues if cue.holds(sentence)), None)


@cache
def _ending(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![\w'-])(?:{pattern})$")


@cache
def _beginning(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"(?:{pattern})(?!(?<=\w)\w)")
