"""What one bug's mail claims about revisions, as it spelled them.

`fold_revisions` gives `RevisionFacts`, which holds the evidence in three forms:

- `commits`: a `PostedCommit` for each commit that the hook posted on the bug, in order.
- `named_fixes`: a `NamedFix` for each fix that only words name, such as "fixed by r14-5016".
- `claims`: a `Claim` for each revision and role, as it stands after the last comment. Those with
  `Role.CAUSED` are the culprits, and `only_exposed` marks one that woke a latent bug.

A fix stands if it `is_fix` and is not `undone`. One bug's mail cannot show a revert that was posted
only on another bug: look for the fix among the `reverts` of that bug's commits, on the same branch.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from itertools import zip_longest

from bugarchive.bugmail.notification import Field
from bugarchive.fold.attributions import SUMMARY_ANCHOR as SUMMARY_ANCHOR
from bugarchive.fold.attributions import StandingClaims
from bugarchive.fold.ledger import Closure, CommitLedger, LedgerEntry, Reversal
from bugarchive.fold.pushes import Push, unposted_by_step
from bugarchive.fold.state import MAX_VALUE_LENGTH, is_open, items_of, resolution_of
from bugarchive.fold.thread import ThreadComment
from bugarchive.fold.timeline import Step, Timeline
from bugarchive.gcc.blocks import Kind
from bugarchive.gcc.changelogs import SourcePart, parts_at_fault
from bugarchive.gcc.commit_messages import finishes_earlier_fix
from bugarchive.gcc.commits import CommitNotice, read_commit
from bugarchive.gcc.retractions import (
    NO_RETRACTION,
    branch_said,
    read_retraction,
    says_only_exposed,
)
from bugarchive.gcc.revisions import Revision, RevisionMap
from bugarchive.gcc.roles import (
    RevisionMention,
    Role,
    blames_another_bug,
    mentions_in_comment,
    mentions_in_summary,
)

# Git's shortest usual abbreviation. A shorter hash identifies nothing without its name.
HASH_PREFIX_LENGTH = 7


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
    """A revision's role in a bug. One that was taken back is only MENTIONED.

    `only_exposed` says of a culprit that it merely brought an older bug to light.
    """

    role: Role
    evidence: str = ""
    bound: str | None = None
    tie: CommitRelation | None = None
    only_exposed: bool = False


@dataclass(frozen=True, slots=True)
class PostedCommit(NamedRevision):
    """A commit that the hook posted on a bug. A CVS commit has an empty `revision`.

    `branch`: "trunk" in any version control system, a series such as "13", a development
        branch's own name, or "" if the comment does not tell.
    `is_fix`: it changes what is at fault, for this bug. That stays true once it is `undone`.
    `undone`: its revert on its own branch. A re-landing is a new commit, and a new fix.
    `undone_elsewhere`: its reverts on release branches that had inherited it from trunk.
    `is_follow_up`: it came after the bug was closed for good, or is a backport of one that did.
        A mere tidy-up is no fix; a repair of the fix is both.
    `is_partial`: it says that it does not finish the job, or a part of it was reverted.
    `finishes_earlier`: it says that the bug outlived an earlier commit.
    `reverts`: the commits, of any bug, that it wholly takes back on its branch.
    """

    branch: str
    author_name: str
    author_address: str
    subject: str
    is_fix: bool
    is_revert: bool
    undone: Reversal | None = None
    undone_elsewhere: tuple[Reversal, ...] = ()
    is_follow_up: bool = False
    is_partial: bool = False
    finishes_earlier: bool = False
    picked_from: tuple[Revision, ...] = ()
    reverts: tuple[Revision, ...] = ()


@dataclass(frozen=True, slots=True)
class NamedFix(NamedRevision):
    """A fix that a comment or a commit's message names, and that was not posted on the bug.

    `date` is the comment's, so the commit is older. `branch` is "" unless the sentence tells it.
    A claim that was taken back is left out, while a fix that was reverted is here and `undone`.
    """

    branch: str
    evidence: str
    undone: Reversal | None = None


@dataclass(frozen=True, slots=True)
class RevisionFacts:
    """A bug's claims and commits. `culprits` is what stood blamed after each step."""

    claims: tuple[Claim, ...]
    commits: tuple[PostedCommit, ...]
    named_fixes: tuple[NamedFix, ...]
    culprits: tuple[tuple[Revision, ...], ...]


def hash_prefix(revision: Revision) -> str | None:
    prefix = (revision.hash or "")[:HASH_PREFIX_LENGTH]
    return prefix if len(prefix) == HASH_PREFIX_LENGTH else None


def fold_revisions(
    timeline: Timeline, number: int, *, is_gcc: bool, pushes: Sequence[Push] = ()
) -> RevisionFacts:
    """Reads a bug's summaries, comments and commits in order, and gives what stands at the end."""
    state = timeline.state
    summary = state.get(Field.SUMMARY, "")
    at_fault = parts_at_fault(
        state.get(Field.COMPONENT, ""), items_of(state, Field.KEYWORDS), summary
    )
    reader = _ClaimReader(number, CommitLedger(number, at_fault), need_hash=not is_gcc)
    posted = (c.revision for c in map(_posted_in, timeline.comments) if c and c.revision)
    unposted = unposted_by_step(timeline.steps, pushes, posted)
    culprits = []
    for step, closure, earlier in zip_longest(timeline.steps, _closures(timeline), unposted):
        for commit, comment in earlier:
            reader.read_commit(commit, comment, closure)
        if step:
            culprits.append(reader.read_step(step, closure))
    reader.read_summary(summary, None)
    commits = tuple(map(_posted_commit, reader.ledger.entries))
    return RevisionFacts(reader.final_claims(), commits, reader.named_fixes(), tuple(culprits))


class _ClaimReader:
    def __init__(self, number: int, ledger: CommitLedger, *, need_hash: bool) -> None:
        self.number = number
        self.ledger = ledger
        self.need_hash = need_hash
        self.summary = ""
        self.in_summary: list[Claim] = []
        self.in_old_summaries: list[Claim] = []
        self.in_comments: list[Claim] = []
        self.standing = StandingClaims(number)

    def read_step(self, step: Step, closure: Closure | None) -> tuple[Revision, ...]:
        self.read_summary(step.after.get(Field.SUMMARY, self.summary), step.entry.date)
        if resolution_of(step.before) == "FIXED" and is_open(step.after):
            self.standing.reopen(" ".join(map(ThreadComment.prose, step.entry.comments)))
        for comment in step.entry.comments:
            if commit := _posted_in(comment):
                self.read_commit(commit, comment, closure)
            else:
                self.read_words(comment)
        return self.standing.culprits()

    def read_summary(self, summary: str, date: datetime | None) -> None:
        if summary == self.summary:
            return
        since = {claim.revision: claim.date for claim in self.in_summary}
        self.summary = summary
        self.in_old_summaries += self.in_summary
        mentions = mentions_in_summary(summary, need_hash=self.need_hash)
        self.in_summary = [
            _claim(mention, SUMMARY_ANCHOR, since.get(mention.revision, date))
            for mention in mentions
        ]
        self.standing.set_summary(mentions, date)

    def read_words(self, comment: ThreadComment) -> None:
        found = mentions_in_comment(comment.text, need_hash=self.need_hash, bug=self.number)
        mentions = self.note([self.standing.as_meant(each) for each in found], comment)
        # Most comments come before there is anything to take back.
        is_worth_reading = mentions or self.standing or self.ledger.entries
        said = read_retraction(comment.prose()) if is_worth_reading else NO_RETRACTION
        if said.is_wrong_number:
            self.ledger.note_wrong_number()
        for revert in said.reverts:
            self.ledger.note_revert(revert, comment)
        self.standing.read_comment(comment, mentions, said)

    def read_commit(
        self, commit: CommitNotice, comment: ThreadComment, closure: Closure | None
    ) -> None:
        # Another project's Subversion numbers are not GCC's.
        if self.need_hash and not (commit.revision and commit.revision.name):
            return
        entry = self.ledger.add(commit, comment, closure, self.standing.role_of(commit.reverts))
        for revision, tie in _ties(entry):
            role = Role.FIXED if entry.is_fix and tie == CommitRelation.POSTED else Role.MENTIONED
            self.in_comments.append(Claim(revision, comment.anchor, comment.date, role, tie=tie))
            if tie == CommitRelation.REVERTED:
                reversal = Reversal(commit.branch, comment.anchor, comment.date, commit.revision)
                self.standing.undo_fix(revision, reversal)
        mentions = commit.mentions_for(self.number)
        if entry.is_fix and commit.revert and not (entry.undoes or commit.revert.is_relanding):
            mentions += [
                RevisionMention(culprit, Role.CAUSED, commit.subject, is_implied=True)
                for culprit in commit.reverts
                if not self.ledger.entry_of(culprit)
            ]
        # A repair, a tidy-up or a revert of the fix tells the fix's story, and not the bug's.
        is_test = commit.changes is SourcePart.NEW_TESTS
        if entry.is_follow_up or not (entry.is_fix or is_test):
            mentions = [m if m.role is Role.FIXED else _merely_mentioned(m) for m in mentions]
        mentions = self.note(mentions, comment)
        is_latent = entry.is_fix and says_only_exposed(commit.message)
        self.standing.read_commit(comment, mentions, only_exposed=is_latent)

    def note(
        self, mentions: list[RevisionMention], comment: ThreadComment
    ) -> list[RevisionMention]:
        """Records the claims of a comment, and returns them with the roles that they can have."""
        mentions = [
            _merely_mentioned(each) if each.role == Role.CAUSED and self.is_innocent(each) else each
            for each in mentions
        ]
        self.in_comments += [_claim(each, comment.anchor, comment.date) for each in mentions]
        return mentions

    def is_innocent(self, mention: RevisionMention) -> bool:
        """What a fix breaks is often told on the bug that it fixed, which is older than it."""
        posted = self.ledger.entry_of(mention.revision)
        is_of_the_fix = self.ledger.is_fix(mention.revision) or bool(posted and posted.undoes)
        return is_of_the_fix or blames_another_bug(mention, self.number)

    def final_claims(self) -> tuple[Claim, ...]:
        """One claim for each spelling and role, with the earliest evidence."""
        claims: dict[tuple[object, ...], Claim] = {}
        outdated = [replace(claim, role=Role.MENTIONED) for claim in self.in_old_summaries]
        undone = {
            entry.comment.anchor
            for entry in self.ledger.entries
            if entry.undone or entry.is_misfiled
        }
        for claim in (*self.in_summary, *self.in_comments, *outdated):
            if claim.role != Role.MENTIONED and not self.stands(claim, undone):
                claim = replace(claim, role=Role.MENTIONED)
            elif claim.role == Role.CAUSED and claim.revision in self.standing.exposers:
                claim = replace(claim, only_exposed=True)
            place = claim.anchor if claim.tie or claim.bound else None
            claims.setdefault((claim.revision, claim.role, claim.bound, claim.tie, place), claim)
        return tuple(claims.values())

    def stands(self, claim: Claim, undone_anchors: set[str]) -> bool:
        if claim.tie:
            return claim.anchor not in undone_anchors
        if claim.role == Role.CAUSED:
            return self.standing.blames_in_force().has(claim.revision, claim.anchor)
        is_said = claim.anchor == SUMMARY_ANCHOR or self.standing.fixes.has(
            claim.revision, claim.anchor
        )
        posted = self.ledger.entry_of(claim.revision)
        return is_said and not (posted and posted.undone)

    def named_fixes(self) -> tuple[NamedFix, ...]:
        """Each once, by the first comment that still names it."""
        fixes, seen = [], RevisionMap[None]()
        for claim in (*self.in_summary, *self.in_comments):
            revision = claim.revision
            if claim.role != Role.FIXED or self.ledger.is_fix(revision) or revision in seen:
                continue
            stands = self.stands(claim, set())
            undone = None if stands else self.standing.reversal_of(revision)
            if not claim.tie and (stands or undone):
                seen.add(revision, None)
                branch = branch_said(claim.evidence)
                fixes.append(
                    NamedFix(revision, claim.anchor, claim.date, branch, claim.evidence, undone)
                )
        return tuple(fixes)


def _closures(timeline: Timeline) -> Iterator[Closure | None]:
    """Before each step, and after the last, whether the bug was closed as FIXED."""
    steps = timeline.steps
    last_open = max((i for i, step in enumerate(steps) if is_open(step.after)), default=-1)
    since = None
    for index, step in enumerate(steps):
        if resolution_of(step.before) == "FIXED":
            yield Closure(since, is_final=index > last_open)
        else:
            since = step.entry.date
            yield None
    yield Closure(since, is_final=True) if resolution_of(timeline.state) == "FIXED" else None


def _ties(entry: LedgerEntry) -> Iterator[tuple[Revision, CommitRelation]]:
    commit = entry.commit
    if commit.revision:
        yield commit.revision, CommitRelation.POSTED
    yield from ((original, CommitRelation.PICKED) for original in commit.picked_from)
    # A revert on a branch may name the trunk commit, which still stands on trunk.
    named = [fix.commit.revision for fix in entry.undoes if fix.commit.revision]
    named += [original for fix in entry.undoes for original in fix.commit.picked_from]
    named += entry.originals_of_undone
    for revision in commit.reverts:
        if not any(map(revision.is_same, named)):
            yield revision, CommitRelation.REVERTED
    for fix in entry.undoes:
        if fix.commit.revision and fix.commit.branch == commit.branch:
            yield fix.commit.revision, CommitRelation.REVERTED


def _posted_commit(entry: LedgerEntry) -> PostedCommit:
    commit = entry.commit
    return PostedCommit(
        revision=commit.revision or Revision(),
        anchor=entry.comment.anchor,
        date=entry.comment.date,
        branch=commit.branch[:MAX_VALUE_LENGTH],
        author_name=commit.author_name[:MAX_VALUE_LENGTH],
        author_address=commit.author_address[:MAX_VALUE_LENGTH],
        subject=commit.subject[:MAX_VALUE_LENGTH],
        is_fix=entry.is_fix,
        is_revert=bool(commit.reverts or entry.undoes),
        undone=entry.undone,
        undone_elsewhere=tuple(entry.undone_elsewhere.values()),
        is_follow_up=entry.is_follow_up,
        is_partial=entry.is_partial,
        finishes_earlier=entry.is_fix and finishes_earlier_fix(commit.message),
        picked_from=commit.picked_from,
        reverts=tuple(each for each, tie in _ties(entry) if tie == CommitRelation.REVERTED),
    )


def _posted_in(comment: ThreadComment) -> CommitNotice | None:
    """A commit in a description was pasted there by the reporter, most often as the culprit."""
    is_commit = comment.number != 0 and Kind.COMMIT in [block.kind for block in comment.blocks]
    return read_commit(comment.text) if is_commit else None


def _claim(mention: RevisionMention, anchor: str, date: datetime | None) -> Claim:
    return Claim(mention.revision, anchor, date, mention.role, mention.evidence, mention.bound)


def _merely_mentioned(mention: RevisionMention) -> RevisionMention:
    return replace(mention, role=Role.MENTIONED)
