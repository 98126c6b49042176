"""What one bug's mail claims about revisions, as it spelled them."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum

from bugarchive.bugmail.notification import Field
from bugarchive.fold.state import MAX_VALUE_LENGTH
from bugarchive.fold.thread import ThreadComment
from bugarchive.fold.timeline import Step, Timeline
from bugarchive.gcc.blocks import Kind
from bugarchive.gcc.commits import CommitNotice, read_commit
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import RevisionMention, Role, mentions_in_comment, mentions_in_summary

SUMMARY_ANCHOR = ""


# Git's shortest usual abbreviation. A shorter hash identifies nothing without its name.
HASH_PREFIX_LENGTH = 7


def hash_prefix(revision: Revision) -> str | None:
    prefix = (revision.hash or "")[:HASH_PREFIX_LENGTH]
    return prefix if len(prefix) == HASH_PREFIX_LENGTH else None


class CommitRelation(StrEnum):
    """How a revision relates to the commit comment that names it."""

    POSTED = "posted"
    PICKED = "picked"
    REVERTED = "reverted"


@dataclass(frozen=True, slots=True)
class NamedRevision:
    """A row that names a revision in the comment at `anchor`, or in the summary."""

    revision: Revision
    anchor: str
    date: datetime | None

    @property
    def name(self) -> str | None:
        return self.revision.name

    @property
    def hash(self) -> str | None:
        return self.revision.hash

    @property
    def hash_prefix(self) -> str | None:
        return hash_prefix(self.revision)

    @property
    def svn(self) -> int | None:
        return self.revision.svn


@dataclass(frozen=True, slots=True)
class Claim(NamedRevision):
    role: Role
    evidence: str = ""
    bound: str | None = None
    tie: CommitRelation | None = None


@dataclass(frozen=True, slots=True)
class PostedCommit(NamedRevision):
    """A CVS commit has an empty `revision`."""

    branch: str
    author_name: str
    author_address: str
    subject: str
    is_fix: bool
    is_revert: bool


@dataclass(frozen=True, slots=True)
class RevisionFacts:
    """`culprits` holds, for each step of the timeline, what stood blamed after it."""

    claims: tuple[Claim, ...]
    commits: tuple[PostedCommit, ...]
    culprits: tuple[tuple[Revision, ...], ...]


def fold_revisions(timeline: Timeline, number: int, *, is_gcc: bool) -> RevisionFacts:
    reader = _Reader(number, need_hash=not is_gcc)
    culprits = tuple(reader.read_step(step) for step in timeline.steps)
    reader.read_summary(timeline.state.get(Field.SUMMARY, ""), None)
    return RevisionFacts(reader.final_claims(), tuple(reader.commits), culprits)


class _Reader:
    def __init__(self, number: int, *, need_hash: bool) -> None:
        self.number = number
        self.need_hash = need_hash
        self.summary = ""
        self.in_summary: list[Claim] = []
        self.in_old_summaries: list[Claim] = []
        self.in_comments: list[Claim] = []
        self.blamed_in_comments: list[Claim] = []
        self.commits: list[PostedCommit] = []

    def read_step(self, step: Step) -> tuple[Revision, ...]:
        self.read_summary(step.after.get(Field.SUMMARY, self.summary), step.entry.date)
        for comment in step.entry.comments:
            if commit := _posted_in(comment):
                self.read_commit(commit, comment)
            else:
                self.note(mentions_in_comment(comment.text, need_hash=self.need_hash), comment)
        return tuple(dict.fromkeys(claim.revision for claim in self.standing_blames()))

    def read_summary(self, summary: str, date: datetime | None) -> None:
        if summary == self.summary:
            return
        since = {claim.revision: claim.date for claim in self.in_summary}
        self.summary = summary
        self.in_old_summaries += self.in_summary
        self.in_summary = [
            _claim(mention, SUMMARY_ANCHOR, since.get(mention.revision, date))
            for mention in mentions_in_summary(summary, need_hash=self.need_hash)
        ]

    def note(self, mentions: Iterable[RevisionMention], comment: ThreadComment) -> None:
        for mention in mentions:
            if mention.role == Role.CAUSED and not self.can_be_culprit(mention):
                mention = _merely_mentioned(mention)
            claim = _claim(mention, comment.anchor, comment.date)
            self.in_comments.append(claim)
            if mention.role == Role.CAUSED:
                self.blamed_in_comments.append(claim)
            elif mention.is_cleared:
                self.blamed_in_comments = [
                    blame
                    for blame in self.blamed_in_comments
                    if not blame.revision.is_same(mention.revision)
                ]

    def can_be_culprit(self, mention: RevisionMention) -> bool:
        """What a fix breaks is often told on the bug that it fixed, which is older than it."""
        is_own_fix = any(c.is_fix and c.revision.is_same(mention.revision) for c in self.commits)
        return not is_own_fix and not blames_another_bug(mention, self.number)

    def read_commit(self, commit: CommitNotice, comment: ThreadComment) -> None:
        # Another project's Subversion numbers are not GCC's.
        if self.need_hash and not (commit.revision and commit.revision.name):
            return
        is_fix = commit.fixes(self.number)
        subject = commit.subject[:MAX_VALUE_LENGTH]
        self.commits.append(
            PostedCommit(
                revision=commit.revision or Revision(),
                anchor=comment.anchor,
                date=comment.date,
                branch=commit.branch[:MAX_VALUE_LENGTH],
                author_name=commit.author_name[:MAX_VALUE_LENGTH],
                author_address=commit.author_address[:MAX_VALUE_LENGTH],
                subject=subject,
                is_fix=is_fix,
                is_revert=bool(commit.reverts),
            )
        )
        ties = [(commit.revision, CommitRelation.POSTED)] if commit.revision else []
        ties += [(original, CommitRelation.PICKED) for original in commit.picked_from]
        ties += [(undone, CommitRelation.REVERTED) for undone in commit.reverts]
        for revision, tie in ties:
            role = Role.FIXED if is_fix and tie == CommitRelation.POSTED else Role.MENTIONED
            self.in_comments.append(Claim(revision, comment.anchor, comment.date, role, tie=tie))
        # The culprit in a message that names this bug only in passing is another bug's.
        self.note(commit.mentions if is_fix else map(_merely_mentioned, commit.mentions), comment)

    def standing_blames(self) -> list[Claim]:
        by_summary = [claim for claim in self.in_summary if claim.role == Role.CAUSED]
        return by_summary or self.blamed_in_comments

    def final_claims(self) -> tuple[Claim, ...]:
        """One claim for each spelling and role, with the earliest evidence."""
        standing = set(self.standing_blames())
        claims: dict[tuple[object, ...], Claim] = {}
        outdated = [replace(claim, role=Role.MENTIONED) for claim in self.in_old_summaries]
        for claim in (*self.in_summary, *self.in_comments, *outdated):
            if claim.role == Role.CAUSED and claim not in standing:
                claim = replace(claim, role=Role.MENTIONED)
            place = claim.anchor if claim.tie or claim.bound else None
            claims.setdefault((claim.revision, claim.role, claim.bound, claim.tie, place), claim)
        return tuple(claims.values())


def _posted_in(comment: ThreadComment) -> CommitNotice | None:
    """A commit in a description was pasted there by the reporter, most often as the culprit."""
    is_commit = comment.number != 0 and any(block.kind == Kind.COMMIT for block in comment.blocks)
    return read_commit(comment.text) if is_commit else None


def _claim(mention: RevisionMention, anchor: str, date: datetime | None) -> Claim:
    return Claim(mention.revision, anchor, date, mention.role, mention.evidence, mention.bound)


def _merely_mentioned(mention: RevisionMention) -> RevisionMention:
    return replace(mention, role=Role.MENTIONED)


PR = r"(?:PR|bug)\ ?\#?(?:[\w+-]{1,25}/)?"
HISTORY_OF_A_BUG = re.compile(
    rf"""
    \b (?: caus(?:ed|es) | introduce[ds] | trigger(?:ed|s) | expose[ds] | broke | led\ to )
       \ {PR} (?P<harmed>[0-9]{{2,7}}) \b (?! ,?\ (?:and|as\ well\ as)\ this )  # R caused PR4242
    | \b (?<!and\ ) {PR} (?P<begun>[0-9]{{2,7}})                           # PR4242 began with R
       \ (?: started | starts | began | appeared | regressed | bisects )
       \ (?: with | in | at | from | after | to ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)


def blames_another_bug(mention: RevisionMention, number: int) -> bool:
    """True if the blame is gone once its sentence is read without the other bug's part."""

    def unless_ours(history: re.Match[str]) -> str:
        return history[0] if int(history["harmed"] or history["begun"]) == number else "."

    rest = HISTORY_OF_A_BUG.sub(unless_ours, mention.evidence)
    return rest != mention.evidence and not any(
        other.role == Role.CAUSED and other.revision.is_same(mention.revision)
        for other in mentions_in_comment(rest)
    )
