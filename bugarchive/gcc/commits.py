"""A commit, from its bare message or from the comment that a hook posts on the bugs it names."""

import re
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from bugarchive.gcc.changelogs import TESTS, SourcePart, changed_parts
from bugarchive.gcc.commit_cues import mentions_in_fix, mentions_in_test
from bugarchive.gcc.commit_messages import is_for_bug, says_partial, title_of
from bugarchive.gcc.markers import TRUNK, branch_of_version
from bugarchive.gcc.references import bug_numbers
from bugarchive.gcc.reverts import Revert, read_revert
from bugarchive.gcc.revisions import Revision, Spelling, find_revisions
from bugarchive.gcc.roles import RevisionMention, Role

REACH = 100
LONGEST_SUBJECT = 200

# Commits once reached Bugzilla by mail, and kept its subject.
MAIL_SUBJECT = re.compile(r"\s*(?:Subject: Bug \d+\s+)?")
# Bugzilla may wrap a line at any space.
GIT = re.compile(
    r"""The\s(?P<branch>\S+)\sbranch\shas\sbeen\supdated\sby\s[^<>]{0,200}(?:<[^<>]{0,200}>)?:\s+
        (?:https?://\S+\s+)?
        commit\s(?:(?P<name>r\d\d?-\d{1,6})-g)?(?P<hash>[0-9a-f]{7,40})\s+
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
    r"""branches/( (?:[\w.+-]+/)??[\w.+-]+-branch(?![^/])
                | (?:google|ibm|ARM|arm|linaro|redhat|suse|ubuntu|apple|csl|st|ix86)/[^/]+
                | [^/]+ )""",
    re.VERBOSE,
)
SUBVERSION_ROOTS = ("trunk/", "branches/", "tags/")
# "\tgcc/cp         : ChangeLog pt.c", with more names on the lines below.
CVS_FILES = re.compile(r"[ \t]++(?:([^\s:]++) *+:)?([^:]*)$")
RELEASE_BRANCH = re.compile(r"(?:releases/)?gcc-(\d+(?:[._]\d+)?)(?:-branch)?")

PICKED = re.compile(
    r"""\b(?: cherry[ -]picked\sfrom
            | back-?port(?:ed|ing)? (?:\sof)? (?:\sfrom)?
              (?:\s(?:the\s)?(?:mainline|trunk|master))? )
        (?:[\s:,(]|commit)*$""",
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
    """One commit and what its message says. `revision` is None for CVS, which numbered files.

    `branch` is "trunk", a series such as "13", or a development branch's own name.
    """

    revision: Revision | None
    branch: str
    author_name: str
    author_address: str
    subject: str
    message: str
    changes: SourcePart = SourcePart.COMPILER
    picked_from: tuple[Revision, ...] = ()
    revert: Revert | None = None

    @property
    def reverts(self) -> tuple[Revision, ...]:
        """The commits that its message names as wholly reverted."""
        return self.revert.revisions if self.revert and not self.revert.is_partial else ()

    @property
    def is_partial(self) -> bool:
        """Whether its message says that it does not finish the job."""
        return says_partial(self.subject, self.message)

    def is_for(self, bug_number: int) -> bool:
        """False if it names the bug in passing, or as the bug whose fix it reverts."""
        revert = self.revert
        if revert is None or (revert.is_relanding and bug_number in revert.fixes_of):
            return is_for_bug(self.message, bug_number)
        if bug_number in revert.fixes_of or revert.is_of_the_fix:
            return revert.is_replaced and is_for_bug(self.message, bug_number)
        if bug_number in revert.cures:
            return True
        return bug_number in bug_numbers(revert.rest) and is_for_bug(revert.rest, bug_number)

    def fixes(self, bug_number: int, at_fault: SourcePart = SourcePart.COMPILER) -> bool:
        """Whether, by its message alone, it is for this bug and changes a part that is at fault."""
        if f"testsuite/{bug_number}" in self.message:
            at_fault |= TESTS
        return bool(self.changes & at_fault) and self.is_for(bug_number)

    def mentions_for(self, bug_number: int) -> list[RevisionMention]:
        """The other revisions that its message names, with their roles in this bug."""
        known = [*self.picked_from, *self.reverts, *filter(None, [self.revision])]
        if all(_is_among(each.revision, known) for each in find_revisions(self.message)):
            return []
        is_test = self.changes is SourcePart.NEW_TESTS
        mentions = (mentions_in_test if is_test else mentions_in_fix)(self.message, bug_number)
        # A message tells the story of the bugs in its first line, whatever others it lists.
        titled = bug_numbers(title_of(self.message))
        is_ours = self.is_for(bug_number) and (bug_number in titled or not titled)
        return [
            mention
            if is_ours
            or (bug_number in bug_numbers(mention.evidence) and mention.role is Role.FIXED)
            else replace(mention, role=Role.MENTIONED, is_cleared=False, is_no_fix=False)
            for mention in mentions
            if not _is_among(mention.revision, known)
        ]


def read_commit(comment_text: str) -> CommitNotice | None:
    """The commit that a comment announces, if the git, Subversion or CVS hook wrote it."""
    posted = _read_layout(comment_text)
    return commit_from_message(*posted) if posted else None


def commit_from_message(
    message: str,
    revision: Revision | None,
    branch: str,
    author_name: str = "",
    author_address: str = "",
    paths: Sequence[str] = (),
) -> CommitNotice:
    """A commit from its bare message. `branch` may be git's name, as in "releases/gcc-13"."""
    message = message.strip("\n").rstrip()
    if revision and (svn := FROM_SVN.search(message)):
        revision = revision.joined(Revision(svn=int(svn[1])))
    subject = _subject(message)
    return CommitNotice(
        revision=revision,
        branch=_branch(branch),
        author_name=author_name,
        author_address=author_address.lower(),
        subject=subject,
        message=message,
        changes=changed_parts(subject, message, paths),
        picked_from=_picked_from(message),
        revert=read_revert(subject, message),
    )


def _subject(message: str) -> str:
    lines = [line.strip() for line in message.splitlines() if line.strip()]
    telling = (line for line in lines if not CHANGELOG_HEADING.match(line[: 2 * LONGEST_SUBJECT]))
    return next(telling, lines[0] if lines else "").removeprefix("* ")[:LONGEST_SUBJECT]


def _picked_from(message: str) -> tuple[Revision, ...]:
    chosen: list[Spelling] = []
    for spelling in find_revisions(message):
        if PICKED.search(message, max(0, spelling.start - REACH), spelling.start) or (
            chosen and LIST_GAP.fullmatch(message, chosen[-1].end, spelling.start)
        ):
            chosen.append(spelling)
    return tuple(dict.fromkeys(spelling.revision for spelling in chosen))


def _is_among(revision: Revision, others: list[Revision]) -> bool:
    return any(revision.is_same(other) for other in others)


class _HookComment(NamedTuple):
    """What a hook's comment gives, in any of its three layouts."""

    message: str
    revision: Revision | None
    branch: str
    author_name: str
    author_address: str
    paths: Sequence[str] = ()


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
    address = " ".join(head["address"].split()).replace(" at ", "@").replace(" dot ", ".")
    revision = Revision(head["name"], head["hash"])
    return _HookComment(log, revision, head["branch"], " ".join(head["author"].split()), address)


def _subversion(head: re.Match[str], rest: str) -> _HookComment:
    log, *lists = SUBVERSION_PATHS.split(rest)
    # A new file is listed with "(with props)" or "- copied from r123, trunk/...".
    lines = (line.split() for each in lists for line in each.split("\n"))
    paths = [line[0] for line in lines if line and line[0].startswith(SUBVERSION_ROOTS)]
    branch = ""
    if paths and paths[0].startswith("trunk/"):
        branch = TRUNK
    elif paths and (named := SUBVERSION_BRANCH.match(paths[0])):
        branch = named[1]
    return _by_login(log, Revision(svn=int(head["number"])), branch, head["login"], paths)


def _cvs(head: re.Match[str], rest: str) -> _HookComment:
    files, _, log = rest.partition("Log message:")
    paths, folder = [], ""
    for line in files.split("\n"):
        if listed := CVS_FILES.match(line):
            folder = listed[1] or folder
            paths += [f"{folder}/{name}" for name in listed[2].split()]
    log = log.partition("\nPatches:")[0]
    return _by_login(log, None, head["branch"] or TRUNK, head["login"], paths)


def _by_login(
    log: str, revision: Revision | None, branch: str, login: str, paths: list[str]
) -> _HookComment:
    message = textwrap.dedent(log)
    signed = re.search(rf"\d{{4}}-\d\d-\d\d +([^<>\n]{{1,80}}?) +<{re.escape(login)}@", message)
    name = signed[1] if signed else login
    return _HookComment(message, revision, branch, name, f"{login}@gcc.gnu.org", paths)


def _branch(name: str) -> str:
    if name in ("master", TRUNK):
        return TRUNK
    release = RELEASE_BRANCH.fullmatch(name)
    return (release and branch_of_version(release[1].replace("_", "."))) or name
