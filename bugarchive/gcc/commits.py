"""The comments that GCC's version control posts on the bugs that a commit names."""

import re
from dataclasses import dataclass, replace

from bugarchive.gcc.commit_intent import means_to_fix, only_tests
from bugarchive.gcc.commit_layouts import read_layout
from bugarchive.gcc.revisions import Revision, Spelling, find_revisions
from bugarchive.gcc.roles import RevisionMention, Role, mentions_in_comment

REACH = 100
LONGEST_SUBJECT = 200

PICKED = re.compile(
    r"""\b(?: cherry[ -]picked\sfrom
            | back-?port(?:ed|ing)? (?:\sof)? (?:\sfrom)?
              (?:\s(?:the\s)?(?:mainline|trunk|master))? )
        (?:[\s:,(]|commit)*$""",
    re.VERBOSE | re.IGNORECASE,
)
REVERTED = re.compile(
    r"""(?<!not\s)(?<!partially\s)(?<!partly\s)\b(?:reverts?|reverting|back\sout)
        (?:[\s:]|commits?|my|the)*$""",
    re.VERBOSE | re.IGNORECASE,
)
LIST_GAP = re.compile(r",?\s+(?:and\s+)?")
# Older messages are bare ChangeLog entries; these lines say nothing of the change.
CHANGELOG_HEADING = re.compile(
    r"""\d{4}-\d\d-\d\d\s | .*<[^\s<@]+@[^\s<]+>$ | \[?[\w+/.-]+(?:/|ChangeLog|\]):?$ | [\w+-]+:$
      | PR\s?[\w+/-]*\d\.?$ | (?i:backport(?:ed)?\sfrom)""",
    re.VERBOSE,
)


@dataclass(frozen=True, slots=True)
class CommitNotice:
    """`revision` is None for CVS, which numbered files and not commits."""

    revision: Revision | None
    branch: str
    author_name: str
    author_address: str
    subject: str
    message: str
    picked_from: tuple[Revision, ...] = ()
    reverts: tuple[Revision, ...] = ()
    mentions: tuple[RevisionMention, ...] = ()

    def fixes(self, bug_number: int) -> bool:
        """False if it names the bug in passing, only tests it, or takes back its fix."""
        return means_to_fix(self.subject, self.message, bug_number)


def read_commit(comment_text: str) -> CommitNotice | None:
    posted = read_layout(comment_text)
    if posted is None:
        return None
    message, subject = posted.message, _subject(posted.message)
    spellings = find_revisions(message)
    picked_from = _introduced_by(PICKED, message, spellings)
    reverts = _introduced_by(REVERTED, message, spellings)
    accounted_for = [*picked_from, *reverts, *filter(None, [posted.revision])]
    mentions: list[RevisionMention] = []
    if any(not _is_among(spelling.revision, accounted_for) for spelling in spellings):
        mentions = _other_mentions(subject, message, accounted_for)
    return CommitNotice(
        revision=posted.revision,
        branch=posted.branch,
        author_name=posted.author_name,
        author_address=posted.author_address,
        subject=subject,
        message=message,
        picked_from=picked_from,
        reverts=reverts,
        mentions=tuple(mentions),
    )


def _subject(message: str) -> str:
    lines = [line.strip() for line in message.splitlines() if line.strip()]
    telling = (line for line in lines if not CHANGELOG_HEADING.match(line))
    return next(telling, lines[0] if lines else "").removeprefix("* ")[:LONGEST_SUBJECT]


def _introduced_by(
    cue: re.Pattern[str], message: str, spellings: list[Spelling]
) -> tuple[Revision, ...]:
    chosen: list[Spelling] = []
    for spelling in spellings:
        if cue.search(message, max(0, spelling.start - REACH), spelling.start) or (
            chosen and LIST_GAP.fullmatch(message, chosen[-1].end, spelling.start)
        ):
            chosen.append(spelling)
    return tuple(dict.fromkeys(spelling.revision for spelling in chosen))


def _other_mentions(
    subject: str, message: str, accounted_for: list[Revision]
) -> list[RevisionMention]:
    # "Fixed by R" is about this bug only where the commit just adds the test for it.
    credits_others = only_tests(subject, message)
    return [
        replace(mention, role=Role.MENTIONED)
        if mention.role is Role.FIXED and not credits_others
        else mention
        for mention in mentions_in_comment(message)
        if not _is_among(mention.revision, accounted_for)
    ]


def _is_among(revision: Revision, others: list[Revision]) -> bool:
    return any(revision.is_same(other) for other in others)
