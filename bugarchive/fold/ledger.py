"""The commits posted on one bug, in order: which of them fix it, and which were taken back."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from itertools import islice

from bugarchive.fold.thread import ThreadComment
from bugarchive.gcc.changelogs import SourcePart, without_tags
from bugarchive.gcc.commit_messages import finishes_earlier_fix, reads_as_tidying, says_no_change
from bugarchive.gcc.commits import CommitNotice
from bugarchive.gcc.markers import TRUNK, branch_order
from bugarchive.gcc.references import bug_numbers
from bugarchive.gcc.retractions import Whereabouts
from bugarchive.gcc.reverts import Revert
from bugarchive.gcc.revisions import Revision, RevisionMap
from bugarchive.gcc.roles import Role

# People often close a bug just before they push its fix.
CLOSED_EARLY = timedelta(days=2)
# A ChangeLog is dated in its author's time zone, and often on the day before the commit.
DAYS_OFF = (0, 1, -1)
# No bug has real fixes on more branches.
MOST_BRANCHES = 50
BUG_TAG = re.compile(r"[\[(]PR[^\])]{0,80}[\])]")
SAYS_FIX = re.compile(r"\bfix", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Closure:
    """A bug's being closed as FIXED. `since` is None if no mail shows when it happened."""

    since: datetime | None
    is_final: bool


@dataclass(frozen=True, slots=True)
class Reversal:
    """The taking back of a fix on one branch, told in the comment at `anchor`.

    `by` is the commit that did it. It is None where only a person's words tell of it.
    """

    branch: str
    anchor: str
    date: datetime | None
    by: Revision | None = None


@dataclass(slots=True, eq=False)
class LedgerEntry:
    """One posted commit, with what the thread has shown of it so far."""

    commit: CommitNotice
    comment: ThreadComment
    is_fix: bool = False
    is_follow_up: bool = False
    is_partial: bool = False
    is_misfiled: bool = False
    undone: Reversal | None = None
    undoes: list["LedgerEntry"] = field(default_factory=list)
    originals_of_undone: list[Revision] = field(default_factory=list)
    undone_elsewhere: dict[str, Reversal] = field(default_factory=dict)


class CommitLedger:
    """Takes a bug's commits and the reverts that people report, and keeps `entries` up to date."""

    def __init__(self, number: int, at_fault: SourcePart) -> None:
        self.entries: list[LedgerEntry] = []
        self._number = number
        self._at_fault = at_fault
        self._by_revision = RevisionMap[LedgerEntry]()
        self._by_original = RevisionMap[LedgerEntry]()
        self._by_title: dict[str, dict[str, LedgerEntry]] = defaultdict(dict)
        self._by_day: dict[tuple[str, date], list[LedgerEntry]] = defaultdict(list)
        self._fixes = RevisionMap[LedgerEntry]()
        # By branch: the fixes that stand, and the last fix or revert of one.
        self._standing: dict[str, dict[LedgerEntry, None]] = defaultdict(dict)
        self._last: dict[str, LedgerEntry] = {}
        self._latest: LedgerEntry | None = None
        # Undone by "I have reverted this", which a revert's own comment may yet narrow.
        self._guessed: list[LedgerEntry] = []

    def is_fix(self, revision: Revision) -> bool:
        """Whether this commit was posted as a fix, even if it has been undone since."""
        return revision in self._fixes

    def entry_of(self, revision: Revision) -> LedgerEntry | None:
        """The entry of a commit that was posted on this bug."""
        return next(iter(self._by_revision.get(revision)), None)

    def add(
        self,
        commit: CommitNotice,
        comment: ThreadComment,
        closure: Closure | None,
        reverted_role: Role = Role.MENTIONED,
    ) -> LedgerEntry:
        """Enters a commit. `reverted_role` is what people called the commit that it reverts."""
        entry = LedgerEntry(commit, comment, commit.fixes(self._number, self._at_fault))
        if commit.revert and commit.changes & self._at_fault:
            self._read_revert(entry, commit.revert, reverted_role)
        if entry.is_fix:
            self._place(entry, closure)
        entry.is_partial = entry.is_fix and commit.is_partial
        self._file(entry)
        return entry

    def note_revert(self, said: Whereabouts, comment: ThreadComment) -> None:
        """Takes a person's word that something was reverted."""
        if said.revisions:
            for revision in said.revisions:
                for entry in self._by_revision.get(revision)[-MOST_BRANCHES:]:
                    for branch in said.branches or [entry.commit.branch]:
                        self._undo_on(branch, self._on_branch(branch, [entry]), comment)
            return
        latest = self._latest
        # After a revert's own comment, these words only tell of it again.
        is_told = latest is None or (latest.commit.revert and not said.is_repeated)
        if said.bugs - {self._number} or (is_told and not said.branches):
            return
        branches = list(said.branches or islice(self._last, MOST_BRANCHES))
        if said.on_a_branch and not said.branches:
            branches = [branch for branch in branches if branch != TRUNK]
        undone = []
        for branch in branches:
            last = self._last.get(branch) or self._last.get(TRUNK)
            if last and last.is_fix and (said.is_repeated or not last.commit.revert):
                undone += self._undo_on(branch, [last], comment)
        self._guessed = [] if said.branches else undone

    def note_wrong_number(self) -> None:
        """Takes a person's word that the latest commit, with its backports, is another bug's."""
        title = comparable_title(self._latest.commit.subject) if self._latest else None
        for entry in self._by_title.get(title or "", {}).values():
            entry.is_fix, entry.is_misfiled = False, True
            self._standing[entry.commit.branch].pop(entry, None)

    def _read_revert(self, entry: LedgerEntry, revert: Revert, reverted_role: Role) -> None:
        branch = entry.commit.branch
        targets = self._targets(branch, revert, reverted_role)
        fixes = [target for target in targets if target.is_fix]
        if revert.is_partial:
            for target in fixes:
                target.is_partial = True
            entry.is_fix &= revert.is_replaced or not fixes
        elif fixes:
            for guess in self._guessed if set(fixes) & set(self._guessed) else ():
                guess.undone = None
                self._standing[guess.commit.branch][guess] = None
            self._guessed = []
            self._undo_on(branch, fixes, entry.comment, entry.commit.revision)
            entry.undoes = fixes
            originals = filter(None, (self._original_of(fix.commit) for fix in fixes))
            entry.originals_of_undone = [e.commit.revision for e in originals if e.commit.revision]
            is_improved = revert.is_relanding and self._number in bug_numbers(revert.rest)
            entry.is_fix &= revert.is_replaced or (is_improved and bool(revert.subject))
        elif any(target.undoes for target in targets) or reverted_role is Role.CAUSED:
            entry.is_fix = reverted_role is not Role.CAUSED or not revert.is_relanding
        elif reverted_role is Role.FIXED:
            entry.is_fix &= revert.is_replaced

    def _targets(self, branch: str, revert: Revert, reverted_role: Role) -> list[LedgerEntry]:
        """The commits of this bug that a revert takes back, by the surest sign that it gives."""
        named = [
            entry
            for revision in revert.revisions
            for entry in self._by_revision.get(revision)[-MOST_BRANCHES:]
            or self._by_original.get(revision)[-MOST_BRANCHES:]
        ]
        if found := self._on_branch(branch, named):
            return found
        is_ours = self._number in revert.fixes_of or revert.is_of_the_fix
        is_culprit = revert.is_of_the_culprit or self._number in revert.cures
        if revert.is_relanding or (not is_ours and (is_culprit or reverted_role is Role.CAUSED)):
            return []
        titled = self._by_title.get(comparable_title(revert.subject), {})
        if revert.subject and (same := titled.get(branch) or titled.get(TRUNK)):
            return [same]
        if revert.fixes_of and not is_ours:
            return []
        for day in revert.days:
            for off in DAYS_OFF:
                if dated := self._by_day.get((branch, day + timedelta(days=off))):
                    return dated[-MOST_BRANCHES:]
        if revert.revisions or (not is_ours and (revert.subject or revert.days)):
            return []
        standing = self._standing[branch]
        if is_ours and standing and not (revert.subject or revert.days or revert.is_partial):
            return list(standing)
        last = next(reversed(standing), None) or self._last.get(branch) or self._last.get(TRUNK)
        return [last] if last else []

    def _on_branch(self, branch: str, entries: list[LedgerEntry]) -> list[LedgerEntry]:
        """These commits as a branch has them: themselves, their backports, or by descent."""
        found = []
        for entry in entries:
            commit = entry.commit
            twins = [entry, *self._by_original.get(commit.revision or Revision())[-MOST_BRANCHES:]]
            twins += self._by_title.get(comparable_title(commit.subject), {}).values()
            here = next((twin for twin in twins if twin.commit.branch == branch), None)
            if here or commit.branch == TRUNK:
                found.append(here or entry)
        return list(dict.fromkeys(found))

    def _undo_on(
        self, branch: str, fixes: list[LedgerEntry], told: ThreadComment, by: Revision | None = None
    ) -> list[LedgerEntry]:
        """Returns those that stood until now. Trunk keeps a fix that a later branch gives up."""
        reversal = Reversal(branch, told.anchor, told.date, by)
        undone = []
        for fix in fixes:
            if fix.commit.branch != branch:
                if by or branch not in fix.undone_elsewhere:
                    fix.undone_elsewhere[branch] = reversal
            elif fix.is_fix and not fix.undone:
                fix.undone = reversal
                del self._standing[branch][fix]
                undone.append(fix)
            elif fix.undone and by and not fix.undone.by:
                fix.undone = reversal
        return undone

    def _place(self, entry: LedgerEntry, closure: Closure | None) -> None:
        """Tells a fix and its backports from the tidying and the repairs that come after them."""
        commit, when = entry.commit, entry.comment.date
        is_about_tidying = SourcePart.COMMENTS in self._at_fault
        original = self._original_of(commit)
        if original and original.commit.fixes(self._number, self._at_fault):
            if not original.commit.revert:
                entry.is_fix, entry.is_follow_up = original.is_fix, original.is_follow_up
            return
        if closure is None:
            is_idle = says_no_change(commit.message) and not SAYS_FIX.search(commit.subject)
            is_needed = commit.is_partial or SourcePart.NEW_TESTS in commit.changes
            entry.is_fix = not is_idle or is_needed or is_about_tidying
            return
        last_fix = self._last_fix_in(commit.branch)
        has_fix = bool(last_fix and not last_fix.is_partial)
        is_late = bool(closure.since and when and when - closure.since > CLOSED_EARLY)
        is_first_on_trunk = commit.branch == TRUNK and TRUNK not in self._last
        if not (has_fix or (is_late and is_first_on_trunk and not commit.picked_from)):
            return
        if reads_as_tidying(commit.subject, commit.message) and not commit.revert:
            entry.is_fix, entry.is_follow_up = False, True
        else:
            is_extra = not (commit.picked_from or finishes_earlier_fix(commit.message))
            entry.is_follow_up = closure.is_final and is_extra

    def _last_fix_in(self, branch: str) -> LedgerEntry | None:
        """The newest fix that stands on a branch, or that its name shows it to have inherited."""
        if own := next(reversed(self._standing[branch]), None):
            return own
        for fix in islice(reversed(self._standing[TRUNK]), MOST_BRANCHES):
            series = fix.commit.revision and fix.commit.revision.series
            if series and branch.isdecimal() and branch_order(series) <= branch_order(branch):
                return None if branch in fix.undone_elsewhere else fix
        return None

    def _original_of(self, commit: CommitNotice) -> LedgerEntry | None:
        """The earlier commit, on another branch, of which this one is a copy."""
        earlier = [e for pick in commit.picked_from for e in self._by_revision.get(pick)[-1:]]
        if not commit.picked_from:
            titled = self._by_title.get(comparable_title(commit.subject), {})
            earlier = list(islice(titled.values(), 2))
        return next((entry for entry in earlier if entry.commit.branch != commit.branch), None)

    def _file(self, entry: LedgerEntry) -> None:
        commit, when = entry.commit, entry.comment.date
        self.entries.append(entry)
        self._by_revision.add(commit.revision or Revision(), entry)
        for original in commit.picked_from:
            self._by_original.add(original, entry)
        titled = self._by_title[comparable_title(commit.subject)]
        if commit.branch in titled or len(titled) < MOST_BRANCHES:
            titled[commit.branch] = entry
        if when:
            self._by_day[commit.branch, when.date()].append(entry)
        if entry.is_fix:
            self._fixes.add(commit.revision or Revision(), entry)
            self._standing[commit.branch][entry] = None
            self._guessed = []
        if entry.is_fix or entry.undoes:
            self._last[commit.branch] = self._latest = entry


def comparable_title(subject: str) -> str:
    """A subject as a backport or a revert repeats it, which may add or drop its tags."""
    return " ".join(BUG_TAG.sub("", without_tags(subject)).lower().split()).rstrip(".")
