"""The sentences of a comment that say how to get around a bug."""

import re
from collections.abc import Iterator

SHORTEST, LONGEST = 12, 320
# Text with none of these, in lower case, is not read further.
CUE_WORDS = ("around", " away", "disappear", "vanish", "avoided", "circumvent", " -f")
CUE_OPTION = re.compile(r"-(?:[fmw]no-|o(?:[0-3sg]|fast)|-param|std=)")
# Each way in which SAYS_WHAT_HELPS can hold has one of these, and they are far quicker to find.
OUTCOME_WORD = re.compile(
    "work|avoid|circumvent|away|disappear|vanish|passes|succeeds|fine|ok|correctly|cleanly"
    "|successfully|as expected|does|no |helps|fixe|solve|cure|hides|prevents|silences|suppresses"
    "|makes |only "
)
# After a full stop, a blank line, or before an item of a list. "e.g." and "i.e." end nothing.
SENTENCE_END = re.compile(r"(?<=[.!?])(?<!\b[ei]\.[ge]\.)\s+|\n\s*\n|\n\s*(?:[-*•]|\d\d?[.)]) ")

OPTION = r"""(?<![\w-]) (?-i: -(?:[fm][a-z][\w=+-]+ | O(?:[0-3sgz]|fast)\b | Wno-[\w=+-]+ | -param
    | std=\S+ | g0 ) )"""
LEVEL = r"(?<![\w-]) (?-i: -O(?:[1-3sgz]|fast)?\b )"
NEAR = r"(?: (?!\b(?:but|while|whereas|fails?|ICEs?|crash\w*)\b) [^;] ){0,60}?"
IF = r"\b(?: with(?:out)? | when | if | using | at | by | after | under | once )\b"
IS_WELL = r"""\b(?: works | worked | succeeds
    | passes (?= \W*$ | [,;] | [ ](?:with(?:out)?|when|if|at|using|fine|again|and|too)\b )
    | (?:is|are|it's)[ ](?:fine|ok(?:ay)?)
    | (?:compiles?|compiled|builds?|links?|runs?|work)[ ](?:\w+[ ])?
      (?:fine|ok(?:ay)?|correctly|cleanly|successfully|as[ ]expected)
    | (?:doesn't|does[ ]not|no[ ]longer)[ ](?:happens?|occurs?|ICEs?|crash(?:es)?|fails?|warns?
        |reproduces?|triggers?)
    | no[ ](?:ICE|crash|warning|error|problem) )\b"""
IS_GONE = r"\b(?: (?:go(?:es)?|went)[ ]away | disappear(?:s|ed)? | vanish(?:es|ed)? )\b"
CURES = r"""\b(?: helps | (?:fixe[sd]|solve[sd]|cure[sd]|avoids|hides|prevents|silences|suppresses)
        [ ](?:it|this|that|the)
    | works?[ ]?arounds? | works[ ](?:it|this)[ ]around
    | makes[ ](?:\w+[ ]){1,3}(?:work|pass|compile)
    )\b"""
AROUND = r"work(?:ed|s)?[ -]?(?:it[ ]|this[ ])?around(?:ed|s)?"
SAYS_WHAT_HELPS = re.compile(
    rf"""
      \bas[ ](?:an?|the)[ ](?:[\w-]+[ ]){{0,2}} {AROUND} (?![ ]for[ ](?:PR|bug|another))
                                                              # As a workaround, use a loop.
    | {AROUND} (?:[ ][\w']+){{0,5}}?
      (?: [ ]?:[ ]\S | [ ](?:is|would[ ]be|seems[ ]to[ ]be)(?:[ ]|:[ ])
        (?: to\b | \w+ing\b | simpl | just | [-'"`] ) )       # The workaround is to use malloc.
    | (?: {AROUND} | avoided | circumvented ) (?:[ ][\w']+){{0,4}}?[ ](?:by|using|with|via)[ ]
                                                              # It can be worked around by ...
    | \bto[ ]{AROUND} (?:[ ]\w+){{0,2}} ,[ ](?:you|one|use|add|pass|compile|build|try)\b
    | (?: \b(?:is|as)[ ]an?[ ](?:[\w-]+[ ])? {AROUND}
        | works[ ]around[ ](?:it|this|the[ ]\w+) ) \W*$
    | {IS_GONE} {NEAR} {IF} | ^(?:\w+[ ])?(?:if|when|with(?:out)?|using)\b .* {IS_GONE}
    | \b makes [ ](?:\w+[ ]){{1,3}} {IS_GONE}                 # Adding a cast makes it go away.
    | {IS_WELL} {NEAR} {IF} {NEAR} {OPTION}                   # Works with -fno-tree-vrp.
    | {OPTION} {NEAR} (?: {CURES} | {IS_WELL} | {IS_GONE} )   # -fno-ipa-sra helps.
    | (?: ^ | \b(?:happens?|occurs?|fails?|ICEs?|crash(?:es)?|warns?|seen|appears?
        |triggers?|triggered|reproduc\w+|but|it|this|is) [ ] )
      only [ ] (?:\w+[ ]){{0,2}} (?:at|with) [ ] {LEVEL}
                                                              # It happens only at -O2 and above.
    """,
    re.VERBOSE | re.IGNORECASE,
)
# A denial, a question, a change to GCC, or another compiler or version: no way around the bug.
IS_NO_HELP = re.compile(
    rf"""
      \?\W*$ | \b(?:no|any|without[ ]an?|not[ ]an?)[ ](?:\w+[ ]){{0,2}} {AROUND}
    | (?: n't | \bnot | \bcannot | \bnever | \bno[ ]longer ) [ ] (?:\w+[ ]){{0,3}}
      (?: help | work | fix | solve | cure | avoid | go[ ]away | disappear | make | compile | pass
        | circumvent | only | fine | ok\b )
    | \b(?: neither | still | even[ ](?:with|at|if|when|using) | should | used[ ]to | whether )\b
    | \b(?: revert\w* | patch(?:es|ed)? | commit(?:ted)? | bisect\w* | r\d+-\d+ | r\d{{5,6}} )\b
    | {IS_GONE} [ ] \w+ [ ] (?: trunk | mainline | (?:gcc|g\+\+|version)?[ -]?\d )
    | (?: ^ | \bbut[ ] ) (?: clang | icc | msvc ) \S* [ ] (?:\S+[ ])? {IS_WELL}
    | {IS_WELL} [ ] (?:\S+[ ]){{0,2}}? (?: with | in | on | under | for ) [ ]
      (?: clang | icc | msvc | (?:gcc|g\+\+)[ -]?(?:version|\d) | (?:\S+[ ]){{0,4}}platforms )
    """,
    re.VERBOSE | re.IGNORECASE,
)


def may_have_workaround(text: str) -> bool:
    """A quick test that most comments fail."""
    lowered = text.lower()
    return any(map(lowered.__contains__, CUE_WORDS)) or CUE_OPTION.search(lowered) is not None


def workarounds_in(prose: str) -> Iterator[str]:
    """Each is a whole sentence on one line, in its author's words."""
    if not may_have_workaround(prose):
        return
    for piece in SENTENCE_END.split(prose):
        sentence = " ".join(piece.split()).lstrip("*•").removeprefix("- ").strip()
        if SHORTEST <= len(sentence) <= LONGEST and may_have_workaround(f" {sentence}"):
            plain = sentence.replace("’", "'")
            if not OUTCOME_WORD.search(plain.lower()):
                continue
            if SAYS_WHAT_HELPS.search(plain) and not IS_NO_HELP.search(plain):
                yield sentence
