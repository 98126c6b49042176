"""What a commit's message says of the other revisions that it names.

A fix explains itself by telling what an earlier commit did: "In r13-500 I added a check, but ...".
A commit that only adds a test tells which commit made that test pass.
"""

from dataclasses import replace

from bugarchive.gcc.cue_words import CAUSED_BY, FAILS, GONE, NOT, SINCE, STARTED, WORKS, words
from bugarchive.gcc.cues import (
    BLAME_AFTER,
    BLAME_BEFORE,
    CAUTION,
    FIXES,
    REVERTS,
    SAME_CLAUSE,
    Cue,
    Meaning,
)
from bugarchive.gcc.roles import RevisionMention, Role, find_mentions

BLAMED, FIXED, IMPLICATED, NOTHING = (
    Meaning.BLAMED,
    Meaning.FIXED,
    Meaning.IMPLICATED,
    Meaning.NOTHING,
)

ADVERB = r"(?:(?:\w+ly|also|then|just|only|has|had|which|that|fix|for pr\S*(?: \S*\d)?,?) )*"
DID = (
    r"(?!need|fixed)(?:\w{2,}ed|made|makes|began|broke|forgot|taught|took|left|lost|got|put|set"
    r"|built|rewrote|split|did|didn't|does(?:n't)?|adds|changes|introduces|assumes|removes)"
)
WENT_WRONG = (
    r"(?:but|however|unfortunately|forgot|missed|overlooked|neglected|failed to|broke|breaks"
    r"|wrong(?:ly)?|incorrect(?:ly)?|accidentally|inadvertently|mistakenly|didn't|too \w+)"
)
FAULT = r"(?:thinko|typo|oversight|mistake|bug|error|omission|regression|fallout|problem)"

# A model to follow, the source of a backport, or what makes this change possible.
ASIDES = (
    Cue(
        NOTHING,
        r"(?:similar(?:ly)? to|(?<!looks )like|as (?:in|with|for|per|was|done|we did|i did)"
        r"|analog\w+|mirror\w*|same (?:\w+ )?as|subset of|heels of|along the lines|in line with"
        r"|spirit of|see|cf|cherry.?pick\w*|backport\w*|part of|hunk|extends?|generali[sz]es?"
        r"|builds? on|thanks to|fortunately|now that|no longer (?:need|necessary)\w*|unnecessary"
        rf"|redundant|obsolete|unused|dead|not needed|already|can now)\b{words(14)},?",
    ),
    Cue(NOTHING, rf"was{words(2)} fix\b.* (?:before|until)"),
    Cue(
        NOTHING,
        SINCE,
        rf"{SAME_CLAUSE}(?:can(?! be (?:an?|null))|no longer need|unnecessary|redundant|unused)",
    ),
    Cue(NOTHING, rf"us(?:e|es|ing){words(5)}(?: (?:added|introduced) (?:in|by)| that)"),
    Cue(NOTHING, r"what", r"did for"),
    Cue(NOTHING, r"fixed differently (?:by|in|with)"),
    Cue(NOTHING, after=rf"{ADVERB}(?:already|enabled us|allow(?:s|ed) us)"),
    Cue(NOTHING, r"\((?=[^()]{40})[^()]*|\((?:\w+ )+ever since", keeps_filler=True),
)
# This bug, as against the part of it or the other bug that the commit goes on to discuss.
CREDITS = (
    Cue(
        FIXED,
        r"(?:^|, )(?:on \w+,? )?(?:this|it|(?:the|this) (?:original |reported )?"
        r"(?:pr|bug|ice|crash|test ?case|issue|problem)(?: itself| (?:in|from) (?:this|the pr))?)"
        r" (?:was|has been|got|is)(?: already| actually| since)? fixed"
        r"(?: already| on \w+| in gcc \d+| for gcc \d+)* (?:by|with|in|since)",
        r"(?!.*\b(?:but|except)\b)",
    ),
    Cue(FIXED, r"^(?:already )?fixed on (?:trunk|master|mainline) (?:by|with|in)"),
)
STORIES = (
    Cue(IMPLICATED, after=rf"{ADVERB}{DID}"),
    Cue(IMPLICATED, "in|with|as of", rf"{ADVERB}(?:i|we) {ADVERB}(?:{DID}|now|end up)"),
    Cue(IMPLICATED, after=rf"to \S+ {ADVERB}{DID}|went too|(?:was|is)n't"),
    Cue(IMPLICATED, r"got (?:it|this|that) wrong in"),
    Cue(IMPLICATED, "from|in", r"is (?:invalid|unsafe|wrong)"),
    Cue(IMPLICATED, after=rf"{ADVERB}(?:(?:i|we) )?fixed\b.*\b{WENT_WRONG}"),
    Cue(IMPLICATED, after=rf"{ADVERB}(?:was|is) (?:wrong|incorrect|incomplete|too|overly|not)"),
    Cue(IMPLICATED, rf"(?:(?!fixed|discussed|\w*tested)\w+ed|made){words(4)} (?:by|in|with)"),
    Cue(IMPLICATED, rf"{FAULT}{words(1)} (?:in|from|of|with)"),
    Cue(IMPLICATED, "before|prior to|until|pre"),
    Cue(IMPLICATED, "in|with|from|of", rf"{SAME_CLAUSE}.{{0,80}}\b{WENT_WRONG}"),
)
NEWS_OF_A_FIX = (
    Cue(
        FIXED,
        rf"(?!{FAILS})(?:accept\w*|compil\w+|correctly|properly|{WORKS}|{GONE}|diagnos\w+|fixed)"
        rf"(?:(?! {FAILS}){words(1)}){{0,8}} (?:{SINCE}|as of|starting (?:with|from))",
    ),
    Cue(
        FIXED,
        r"(?:fixed|resolved|cured)\b(?:(?!start|caus|introduc|regress|broke).)* (?:by|with|in)",
    ),
    Cue(
        FIXED,
        rf"{SINCE}|with",
        rf"(?:we|it|this|gcc) (?:now )?(?:correctly|accepts?|{GONE}|\w+ the (?:right|correct))",
    ),
    Cue(FIXED, rf"(?:used to {FAILS}|{FAILS}){words(3)} (?:until|before|prior to)"),
    Cue(FIXED, r"^fixed by .*"),
    Cue(
        FIXED,
        after=rf"{ADVERB}(?:fixed|fixes|happened to fix|resolved|cured"
        rf"|made (?:us accept|\w+ {WORKS}))",
    ),
    Cue(FIXED, r"(?:fixed|resolved) (?:\w+ )?(?:pr|bug|test ?case|issue)|thanks to"),
)
WENT_AWAY = Cue(FIXED, after=r"(?:\S+ ){0,5}go away$")

# These outrank the asides that they resemble.
ORIGINS = (
    Cue(IMPLICATED, rf"(?:trip|fail)\w*{words(4)} (?:added|introduced) (?:by|in)"),
    Cue(
        IMPLICATED,
        r"(?:added|introduced) (?:by|in)",
        rf"{NOT}|does(?:n't| not)|fails|causes|assumes",
    ),
    # "re PR c++/4242 (ICE since R)" repeats the bug's summary.
    Cue(BLAMED, rf"^re (?:this|pr \S+) \(.*(?:{SINCE}|{STARTED}|{CAUSED_BY})"),
    Cue(IMPLICATED, rf"(?:introduced|added|changed){words(4)} as part of"),
)

FIX_CUES = (
    *CREDITS,
    *ORIGINS,
    *ASIDES,
    *CAUTION,
    *REVERTS,
    *FIXES,
    *BLAME_BEFORE,
    *BLAME_AFTER,
    *STORIES,
)
TEST_CUES = (*CAUTION, WENT_AWAY, *FIXES, *NEWS_OF_A_FIX, *BLAME_BEFORE, *BLAME_AFTER)


def mentions_in_fix(message: str, number: int) -> list[RevisionMention]:
    """The revisions in the message of a commit that changes the compiler for bug `number`."""
    mentions = find_mentions(message, FIX_CUES, bug=number)
    if not any(mention.role is Role.FIXED for mention in mentions):
        return mentions
    credited = {
        mention.revision
        for mention in find_mentions(message, CREDITS, bug=number)
        if mention.role is Role.FIXED
    }
    return [
        replace(mention, role=Role.MENTIONED)
        if mention.role is Role.FIXED and mention.revision not in credited
        else mention
        for mention in mentions
    ]


def mentions_in_test(message: str, number: int) -> list[RevisionMention]:
    """The revisions in the message of a commit that only adds a test for bug `number`."""
    return find_mentions(message, TEST_CUES, bug=number)
