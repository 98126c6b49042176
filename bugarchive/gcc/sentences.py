"""The words on either side of a revision, reduced so that short patterns can read them.

"It started with the following commit:\\n\\ncommit 3a817a4" becomes "it started with" before the
revision. Other revisions in the sentence become `§`.
"""

import re
from dataclasses import dataclass

from bugarchive.gcc.revisions import Spelling

REACH = 240
LONGEST_EVIDENCE = 200
LONGEST_PASTED_LOG = 4000
LONGEST_FILLER = 70
OTHER = "§"

QUOTED_LINE = re.compile(r"^ ?>.*", re.MULTILINE)
# `git show`, or `svn log`, from its revision on: header lines, then the indented paragraphs.
PASTED_LOG = re.compile(
    r"""(?: [^\n]{0,100} \n\s{0,9}Author: | [ ]\|[ ]\w+[ ]\|[ ] )
        [^\n]* (?:\n[^\n]+)*
        (?: \n+ (?:[ \t]|\d{4}-\d\d-\d\d[ ]) [^\n]* (?:\n[^\n]+)* )*""",
    re.VERBOSE,
)
# What stands between a cue and its revision when a link or Subversion's header is pasted.
CLUTTER = re.compile(r"https?://\S+|-{5,}|^Author: .*\nDate: .*\nNew $|`", re.MULTILINE)
ABBREVIATION = re.compile(r"\b(i\.e|e\.g|ca|vs|rev|cf)\.", re.IGNORECASE)
# A paragraph that ends in a colon or a word like these runs on into the next.
RUNS_ON = re.compile(
    r"(:|\b(?:with|by|to|since|after|from|in|is|and|or|between|commits?|patch|revision))\s*\n\s*\n"
)
# "Revision R:", a link or a commit message, and then "caused ...".
GOES_ON = re.compile(r"^[:\s]*\n\s*(?=[a-z]|(?:Is|Has|Caus|Br[eo]|Trigger)\w* )")
SENTENCE_END = re.compile(r"[.!?](?:\s|$)|\n\s*\n")
# Mail flattened from HTML loses its line breaks: "...main.c:36Reverting", "...fails.Started".
LOST_BREAK = re.compile(r"(?:(?<=[a-z)]{2}\.)|(?<=\d))(?=[A-Z][a-z]{3})")
# "the following commit:", "Honza's", "my fix for PR123 in", "the big copyrename patch"
FILLER = re.compile(
    r"""\b(?: (?: (?:the|this|my|your|\w+'s) \s
                  (?: (?!(?:with|by|to|in|since|after|is|was|but|i|bad|first|breaking|fixing)\s)
                      \S+\s ){0,3} )?
              (?: patch | commits? | changes? | merge | check-in | rev(?:ision)?s?
                | backport | rework | rewrite | refactoring | clean-?up | series
                | switch\sto\s\S+ | fix(?=\s(?:for|in)\b) )
              (?: \s(?:for|of) (?:\s(?:pr|bug)\s?[\w+/-]+)? )? (?:\s(?:in|at|from))?
            | the | my | your | his | her | \w+'s | (?<=the\s)following | svn | git | id | this
            | (?<=after\s)mine | (?<=since\s)trunk )$""",
    re.VERBOSE,
)
# "PR c++/4242", unless it says which commit is meant: "the fix for PR4242".
BUG = re.compile(r"(?<!for )(?<!of )\b(?:pr|bug) ?(?:[\w+-]{1,25}/)?(\d{2,7})\b")
# A commit's subject or date in brackets or quotes, straight after it.
ASIDE = re.compile(r"""(?:[\s:,)]|\([^()]*\)|"[^"]*"|(?:commit|change|patch)\b)*+""")


@dataclass(frozen=True, slots=True)
class RevisionSentence:
    """The sentence that names a revision, cut in two at that revision.

    `lead` and `tail` are lower case, on one line; `before` and `after` also lack filler.
    `evidence` is the sentence as it is shown to people.
    """

    lead: str
    before: str
    after: str
    tail: str
    evidence: str


def sentence_around(
    text: str, spellings: list[Spelling], index: int, bug: int | None = None
) -> RevisionSentence:
    """The sentence of `text` that holds the spelling at `index`."""
    spelling = spellings[index]
    left = max(0, spelling.start - REACH)
    resume = pasted_log_end(text, spelling)
    lead = _plain(_last_sentence(_masked(text, left, spelling.start, spellings[:index])))
    tail = _plain(_first_sentence(_masked(text, resume, resume + REACH, spellings[index + 1 :])))
    if bug is not None and str(bug) in lead + tail:
        lead, tail = _as_this(lead, bug), _as_this(tail, bug)
    aside = ASIDE.match(tail)
    return RevisionSentence(
        lead=lead,
        before=_without_filler(lead),
        after=tail[aside.end() :] if aside else tail,
        tail=tail,
        evidence=_evidence(text, spelling, left, resume),
    )


def pasted_log_end(text: str, spelling: Spelling) -> int:
    """Where the commit message pasted under this revision ends; without one, where it ends."""
    log = PASTED_LOG.match(text, spelling.end, spelling.end + LONGEST_PASTED_LOG)
    return log.end() if log else spelling.end


def is_quoted(text: str, position: int) -> bool:
    """Whether `position` is on a line that quotes an earlier comment."""
    return text.startswith((">", " >"), text.rfind("\n", 0, position) + 1)


def _as_this(words: str, bug: int) -> str:
    return BUG.sub(lambda named: "this" if int(named[1]) == bug else named[0], words)


def _without_filler(lead: str) -> str:
    while True:
        lead = lead.rstrip(' :,(@/"-*')
        filler = FILLER.search(lead, max(0, len(lead) - LONGEST_FILLER))
        if not filler:
            return lead
        lead = lead[: filler.start()]


def _masked(text: str, start: int, end: int, others: list[Spelling]) -> str:
    pieces = []
    for other in others:
        if other.end > start and other.start < end:
            pieces += [text[start : other.start], OTHER]
            start = other.end
    return "".join([*pieces, text[start:end]])


def _tidied(words: str) -> str:
    words = ABBREVIATION.sub(r"\1", QUOTED_LINE.sub(".", words))
    return RUNS_ON.sub(r"\1 ", LOST_BREAK.sub(" ", CLUTTER.sub("", words)))


def _last_sentence(words: str) -> str:
    return SENTENCE_END.split(_tidied(words) + "|")[-1][:-1]


def _first_sentence(words: str) -> str:
    words = GOES_ON.sub(" ", _tidied(words))
    end = SENTENCE_END.search(words)
    return words[: end.end()] if end else words


def _plain(sentence: str) -> str:
    return _one_line(sentence).lower().replace("’", "'").rstrip(".!")


def _evidence(text: str, spelling: Spelling, left: int, resume: int) -> str:
    lead = _last_sentence(text[left : spelling.start])
    tail = _first_sentence(text[resume : resume + REACH])
    if is_quoted(text, spelling.start):
        lead = text[left : spelling.start].rpartition("\n")[2]
    name = text[spelling.start : spelling.end]
    name = name if len(name) < 60 else spelling.revision.label
    room = LONGEST_EVIDENCE - len(name)
    lead = _one_line(lead + "|")[:-1]
    tail = _one_line("|" + tail)[1:]
    lead_room = max(room // 2, room - len(tail))
    if len(lead) > lead_room:
        lead = "…" + lead[1 - lead_room :].partition(" ")[2]
    if len(lead + tail) > room:
        tail = tail[: room - len(lead) - 1].rpartition(" ")[0] + "…"
    return _one_line(lead + name + tail)


def _one_line(words: str) -> str:
    return " ".join(words.split())
