"""Which of the culprits and fixes that people named on a bug still stand, as later words come."""

import re
from collections import OrderedDict
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from itertools import islice

from bugarchive.bugmail.notification import Person
from bugarchive.fold.ledger import Reversal
from bugarchive.fold.thread import ThreadComment
from bugarchive.gcc.markers import TRUNK, branch_order
from bugarchive.gcc.retractions import Retraction, Whereabouts, says_only_exposed, whereabouts
from bugarchive.gcc.revisions import Revision, RevisionMap
from bugarchive.gcc.roles import RevisionMention, Role

SUMMARY_ANCHOR = ""
# A week's report shows this many culprits of a bug, and "it still fails" doubts this many fixes.
MOST_AT_ONCE = 20
MEANT = re.compile(r"\b(?:I meant|make that) (?:r\d|g:)[\w-]+[.!]?$", re.IGNORECASE)


class RoleHolders:
    """The revisions that stand in one role, each with the comments that named it, oldest first."""

    def __init__(self) -> None:
        self._by_anchor: OrderedDict[str, list[Revision]] = OrderedDict()
        self._anchors = RevisionMap[str]()
        self._counts: OrderedDict[Revision, int] = OrderedDict()

    def __bool__(self) -> bool:
        return bool(self._counts)

    def add(self, revision: Revision, anchor: str) -> None:
        self._by_anchor.setdefault(anchor, []).append(revision)
        self._anchors.add(revision, anchor)
        self._counts[revision] = self._counts.get(revision, 0) + 1

    def has(self, revision: Revision, anchor: str) -> bool:
        return revision in self._by_anchor.get(anchor, ())

    def named_at(self, anchor: str) -> bool:
        return anchor in self._by_anchor

    def names(self, revision: Revision) -> bool:
        return any(spelling in self._counts for spelling in self._anchors.spellings(revision))

    def first(self) -> tuple[Revision, ...]:
        return tuple(islice(self._counts, MOST_AT_ONCE))

    def last_named(self) -> list[Revision]:
        """Those of the latest comment."""
        return list(next(reversed(self._by_anchor.values()), ()))

    def newest(self) -> list[Revision]:
        return list(islice(reversed(self._counts), MOST_AT_ONCE))

    def withdraw(self, revision: Revision) -> None:
        """Takes a revision back, whoever named it."""
        for anchor in self._anchors.pop(revision):
            self._drop(anchor, [r for r in self._by_anchor.get(anchor, ()) if r.is_same(revision)])

    def withdraw_comment(self, anchor: str) -> list[Revision]:
        """Takes back what one comment named, and returns it."""
        named = list(self._by_anchor.get(anchor, ()))
        self._drop(anchor, named)
        return named

    def _drop(self, anchor: str, revisions: list[Revision]) -> None:
        for revision in revisions:
            self._by_anchor[anchor].remove(revision)
            self._counts[revision] -= 1
            if not self._counts[revision]:
                del self._counts[revision]
        if revisions and not self._by_anchor[anchor]:
            del self._by_anchor[anchor]


class StandingClaims:
    """A bug's culprits and worded fixes so far. It is true while any of them stands.

    The summary's culprit outranks a comment's, which outranks one that a fix only implies.
    """

    def __init__(self, number: int) -> None:
        self.fixes = RoleHolders()
        self.exposers = RevisionMap[None]()
        self._number = number
        self._reversals = RevisionMap[Reversal]()
        self._in_summary = RoleHolders()
        self._in_comments = RoleHolders()
        self._implied = RoleHolders()
        self._summary_since: dict[Revision, datetime | None] = {}
        self._last_by: dict[Person | None, str] = {}
        self._last_comment: str | None = None

    def __bool__(self) -> bool:
        return bool(self.fixes or self.blames_in_force())

    def blames_in_force(self) -> RoleHolders:
        return self._in_summary or self._in_comments or self._implied

    def culprits(self) -> tuple[Revision, ...]:
        return self.blames_in_force().first()

    def role_of(self, revisions: Iterable[Revision]) -> Role:
        """What any of these revisions stands as."""
        for revision in revisions:
            if self.fixes.names(revision):
                return Role.FIXED
            if self._in_summary.names(revision) or self._in_comments.names(revision):
                return Role.CAUSED
        return Role.MENTIONED

    def as_meant(self, mention: RevisionMention) -> RevisionMention:
        """ "Sorry, I meant R" gives R the role of the revision that the last comment named."""
        last = self._last_comment or ""
        if mention.role is not Role.MENTIONED or not MEANT.search(mention.evidence):
            return mention
        roles = ((Role.CAUSED, self._in_comments), (Role.FIXED, self.fixes))
        return next((replace(mention, role=r) for r, held in roles if held.named_at(last)), mention)

    def set_summary(self, mentions: list[RevisionMention], date: datetime | None) -> None:
        """A culprit that was taken back stays so while the summary merely goes on naming it."""
        was, since = self._in_summary, self._summary_since
        self._in_summary, self._summary_since = RoleHolders(), {}
        for mention in mentions:
            revision = mention.revision
            if mention.role is Role.CAUSED:
                self._summary_since[revision] = since.get(revision, date)
                if revision not in since or was.names(revision):
                    self._in_summary.add(revision, SUMMARY_ANCHOR)
                if says_only_exposed(mention.evidence):
                    self.exposers.add(revision, None)

    def read_comment(
        self, comment: ThreadComment, mentions: list[RevisionMention], said: Retraction
    ) -> None:
        """Takes back what a person's comment withdraws, then adds what it names."""
        roles = {mention.role for mention in mentions}
        if said.disowns:
            self._disown(comment, said.disowned_number)
        is_replaced = said.corrects and Role.CAUSED in roles
        if (said.denies_bisection or is_replaced) and not any(m.is_cleared for m in mentions):
            self._deny_bisection(comment, said)
        if said.corrects and Role.FIXED in roles and not said.disowns:
            for revision in self.fixes.last_named():
                self.fixes.withdraw(revision)
        for failure in said.failures:
            self._doubt_fixes(failure, is_denial=said.corrects or said.disowns)
        for revert in said.reverts:
            is_everywhere = not (revert.branches or revert.on_a_branch or revert.bugs)
            if is_everywhere or TRUNK in revert.branches:
                for revision in revert.revisions or self.fixes.last_named():
                    self.undo_fix(revision, Reversal(TRUNK, comment.anchor, comment.date))
        self.read_commit(comment, mentions, only_exposed=said.only_exposed)
        if comment.number != 0:
            self._last_by[comment.author] = self._last_comment = comment.anchor

    def read_commit(
        self, comment: ThreadComment, mentions: list[RevisionMention], *, only_exposed: bool
    ) -> None:
        """Adds what a comment names, and takes back what it denies by name."""
        for mention in mentions:
            revision = mention.revision
            if mention.role is Role.CAUSED:
                blames = self._implied if mention.is_implied else self._in_comments
                blames.add(revision, comment.anchor)
            elif mention.role is Role.FIXED:
                self.fixes.add(revision, comment.anchor)
            elif mention.is_cleared:
                self._clear(revision, comment)
            elif mention.is_no_fix:
                self.fixes.withdraw(revision)
        if only_exposed:
            blamed = [mention.revision for mention in mentions if mention.role is Role.CAUSED]
            for revision in blamed or self.culprits():
                self.exposers.add(revision, None)

    def undo_fix(self, revision: Revision, reversal: Reversal) -> None:
        """Takes back a commit that was reverted, if it stood as a fix."""
        if self.fixes.names(revision):
            self.fixes.withdraw(revision)
            self._reversals.add(revision, reversal)

    def reversal_of(self, revision: Revision) -> Reversal | None:
        """The revert of a fix that was named."""
        return next(iter(self._reversals.get(revision)), None)

    def reopen(self, prose: str) -> None:
        """A reopening denies the fixes that were named, unless it only asks for a backport."""
        self._doubt_fixes(whereabouts(prose[:1000]), is_denial=True)

    def _disown(self, comment: ThreadComment, number: int | None) -> None:
        # People write from more than one address, so a newcomer's "my last comment" is the last.
        own = self._last_by.get(comment.author, self._last_comment)
        if anchor := own if number is None else f"c{number}":
            self.fixes.withdraw_comment(anchor)
            for revision in self._in_comments.withdraw_comment(anchor):
                if not self._in_comments.names(revision):
                    self._clear(revision, comment)

    def _deny_bisection(self, comment: ThreadComment, said: Retraction) -> None:
        denied = self._in_comments.last_named()
        if said.denies_bisection:
            denied = denied or self._in_summary.last_named()
        for revision in denied:
            self._clear(revision, comment)

    def _clear(self, revision: Revision, comment: ThreadComment) -> None:
        self._in_comments.withdraw(revision)
        self._implied.withdraw(revision)
        # A summary that changes with this comment is the correction itself.
        if any(r.is_same(revision) and at != comment.date for r, at in self._summary_since.items()):
            self._in_summary.withdraw(revision)

    def _doubt_fixes(self, failure: Whereabouts, *, is_denial: bool) -> None:
        if failure.bugs - {self._number}:
            return
        for fix in self.fixes.newest():
            if _is_contradicted(fix, failure, is_denial=is_denial):
                self.fixes.withdraw(fix)


def _is_contradicted(fix: Revision, failure: Whereabouts, *, is_denial: bool) -> bool:
    """Whether the bug is still seen in a compiler that has this fix."""
    if TRUNK in failure.branches and not failure.on_a_branch:
        return True
    if not failure.branches:
        return not failure.on_a_branch and all(_is_later(r, fix) for r in failure.revisions)
    if not fix.series:
        return is_denial and not failure.on_a_branch
    # A release of the fix's own series may be older than the fix.
    series = branch_order(fix.series)
    newest = max((branch_order(b) for b in failure.branches if b != TRUNK), default=())
    return newest > series or (newest == series and is_denial)


def _is_later(revision: Revision, fix: Revision) -> bool:
    return revision.age >= fix.age or not (revision.age and fix.age)
