"""The comments that GCC's version control posts on the bugs that a commit names."""

import re
import textwrap
from dataclasses import dataclass, replace
from typing import NamedTuple

from bugarchive.gcc.commit_messages import means_to_fix, only_tests
from bugarchive.gcc.markers import TRUNK, branch_of_version
from bugarchive.gcc.revisions import Revision, Spelling, find_revisions
from bugarchive.gcc.roles import RevisionMention, Role, mentions_in_comment

REACH = 100
LONGEST_SUBJECT = 200

# Commits once reached Bugzilla by mail, and kept its subject.
MAIL_SUBJECT = re.compile(r"\s*(?:Subject: Bug \d+\s+)?")
# Bugzilla may wrap a line at any space.
GIT = re.compile(
    r"""The\s(?P<branch>\S+)\sbranch\shas\sbeen\supdated\sby\s[^<>]{0,200}(?:<[^<>]{0,200}>)?:\s+
        (?:https?://\S+\s+)?
        commit\s(?:(?P<name>r\d+-\d+)-g)?(?P<hash>[0-9a-f]{7,40})\s+
        (?:Merge:.*+\s++)?
        Author:\s(?P<author>[^<>]{0,200})<(?P<address>[^<>]{0,200})>\s+
        Date:.*""",
    re.VERBOSE,
)
SUBVERSION = re.compile(
    r"""Author:\s(?P<login>[\w.-]+)\s++ Date:.*+\s++ New\sRevision:\s(?P<number>\d{1,7})\s+
        (?:URL:\s+\S+\s+)? Log:""",
    re.VERBOSE,
)
CVS = re.compile(
    r"""CVSROOT:.*+\s++ Module\sname:.*+\s++ (?:Branch:\s+(?P<branch>\S+)\s+)?
        Changes\sby:\s+(?P<login>[\w.-]+)""",
    re.VERBOSE,
)
FROM_SVN = re.compile(r"^From-SVN: r(\d{1,7})$", re.MULTILINE)
# A wrapped line of an indented message goes on in column 0.
WRAP = re.compile(r"(?<=\S)\n(?: +\n)?(?=\S)")
GIT_INDENT = re.compile(r"^ {1,4}", re.MULTILINE)
SUBVERSION_PATHS = re.compile(
    r"^(?:Added|Modified|Removed):\s+(?=trunk/|branches/|tags/)", re.MULTILINE
)
SUBVERSION_BRANCH = re.compile(
    r"branches/((?:[\w.-]+/)??[\w.-]+-branch|(?:google|ibm|ARM|linaro|redhat)/[\w.-]+|[\w.-]+)"
)
RELEASE_BRANCH = re.compile(r"(?:releases/)?gcc-(\d+(?:[._]\d+)?)(?:-branch)?")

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
    posted = _read_layout(comment_text)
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


class _HookComment(NamedTuple):
    """What a hook's comment gives, in any of its three layouts."""

    revision: Revision | None
    branch: str
    author_name: str
    author_address: str
    message: str


def _read_layout(comment: str) -> _HookComment | None:
    """Only from the top of a comment: further down, a person has pasted or quoted it."""
    lead = MAIL_SUBJECT.match(comment)
    start = lead.end() if lead else 0
    if head := GIT.match(comment, start):
        return _git(head, comment[head.end() :])
    if head := SUBVERSION.match(comment, start):
        return _subversion(head, comment[head.end() :])
    if head := CVS.match(comment, start):
        return _cvs(head, comment[head.end() :])
    return None


def _git(head: re.Match[str], log: str) -> _HookComment:
    if log.lstrip("\n").startswith(" "):
        log = GIT_INDENT.sub("", WRAP.sub(" ", log))
    message = log.strip("\n").rstrip()
    svn = FROM_SVN.search(message)
    address = " ".join(head["address"].split()).replace(" at ", "@").replace(" dot ", ".")
    return _HookComment(
        Revision(head["name"], head["hash"], int(svn[1]) if svn else None),
        _branch(head["branch"]),
        " ".join(head["author"].split()),
        address.lower(),
        message,
    )


def _subversion(head: re.Match[str], rest: str) -> _HookComment:
    log, *paths = SUBVERSION_PATHS.split(rest, maxsplit=1)
    branch = ""
    if paths and paths[0].startswith("trunk/"):
        branch = TRUNK
    elif paths and (named := SUBVERSION_BRANCH.match(paths[0])):
        branch = _branch(named[1])
    return _by_login(Revision(svn=int(head["number"])), branch, head["login"], log)


def _cvs(head: re.Match[str], rest: str) -> _HookComment:
    log = rest.partition("Log message:")[2].partition("\nPatches:")[0]
    return _by_login(None, _branch(head["branch"] or TRUNK), head["login"], log)


def _by_login(revision: Revision | None, branch: str, login: str, log: str) -> _HookComment:
    message = textwrap.dedent(log).strip("\n").rstrip()
    signed = re.search(rf"\d{{4}}-\d\d-\d\d +([^<>\n]{{1,80}}?) +<{re.escape(login)}@", message)
    return _HookComment(
        revision, branch, signed[1] if signed else login, f"{login.lower()}@gcc.gnu.org", message
    )


def _branch(name: str) -> str:
    if name in ("master", TRUNK):
        return TRUNK
    release = RELEASE_BRANCH.fullmatch(name)
    return (release and branch_of_version(release[1].replace("_", "."))) or name
