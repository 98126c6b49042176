"""Which release has a bug's fix, and what that means for the user's compiler."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.branches import TRUNK, BranchRow, BranchState
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.versions import (
    Version,
    branch_year,
    first_release,
    last_release_before,
    read_version,
    release_after,
)


@dataclass(frozen=True, slots=True)
class BranchFix:
    branch: str
    state: BranchState
    revisions: tuple[Revision, ...] = ()
    release: Version | None = None
    """The first release with the fix, where the evidence gives one."""
    committed: date | None = None
    is_on_trunk: bool = False
    """Whether every later branch inherits the fix."""

    @property
    def words(self) -> str:
        return f"fixed in {self.release}" if self.release else self.state.words


class Standing(StrEnum):
    """The user's compiler against the bug's fix."""

    LACKS_FIX = "lacks-fix"
    HAS_FIX = "has-fix"
    NOT_FIXED = "not-fixed"
    UNKNOWN = "unknown"


@dataclass(frozen=True, slots=True)
class Answer:
    standing: Standing
    text: str
    cherry_pick: tuple[Revision, ...] = ()


def branch_fixes(bug: Bug, table: Sequence[BranchRow]) -> list[BranchFix]:
    """Newest branch first. A fixed bug's milestone is the first release with its fix."""
    milestone = read_version(bug.milestone) if bug.resolution == "FIXED" else None
    fixes = {row.branch: _from_commits(row) for row in table}
    if milestone and milestone.release is not None:
        branch = milestone.branch
        known = fixes.get(branch, BranchFix(branch, BranchState.FIXED))
        number = max(milestone.release, first_release(branch))
        if known.release and known.release.release is not None:
            number = min(number, known.release.release)
        is_on_trunk = known.is_on_trunk or milestone.release == 0
        fixes[branch] = BranchFix(
            branch,
            BranchState.FIXED,
            known.revisions,
            Version(branch, number),
            known.committed,
            is_on_trunk,
        )
    return sorted(fixes.values(), key=lambda fix: -branch_year(fix.branch))


def answer_for(bug: Bug, fixes: Sequence[BranchFix], version: Version | None) -> Answer:
    """What follows for `version`, supposing that the user's crash is this bug."""
    done = [fix for fix in fixes if fix.state is BranchState.FIXED]
    if not done:
        return _without_fix(bug, fixes)
    if version is None:
        return Answer(Standing.UNKNOWN, f"fixed {_where(done)}")
    if own := next((fix for fix in done if fix.branch == version.branch), None):
        return _on_own_branch(own, version)
    return _without_backport(fixes, done, version)


def _without_backport(
    fixes: Sequence[BranchFix], done: Sequence[BranchFix], version: Version
) -> Answer:
    """The fix is on other branches than the user's."""
    later = [fix for fix in done if branch_year(fix.branch) > version.branched]
    if inherited := [fix for fix in done if fix.is_on_trunk and not later]:
        return Answer(Standing.HAS_FIX, f"fixed {_where(inherited)}, so your {version} has the fix")
    fixed = f"fixed {_where(done)}"
    own = next((fix for fix in fixes if fix.branch == version.branch), None)
    if own and own.state is BranchState.WORKS:
        return Answer(Standing.UNKNOWN, f"{fixed}; GCC {version.branch} is known to work")
    if own and own.revisions:
        text = f"{fixed}; GCC {version.branch} has a commit, but the bug is still open for it"
        return Answer(Standing.UNKNOWN, text, own.revisions)
    # A commit to "trunk" that names no release may be older or newer than the user's branch.
    if not any(fix.branch != TRUNK for fix in later):
        return Answer(Standing.UNKNOWN, f"{fixed}; the archive does not show if {version} has it")
    nearest = next((fix.revisions for fix in reversed(later) if fix.revisions), ())
    text = f"{fixed}; no backport to GCC {version.branch} was seen, so your {version} lacks it"
    return Answer(Standing.LACKS_FIX, text, nearest)


def _from_commits(row: BranchRow) -> BranchFix:
    days = [fix.date.date() for fix in row.fixes if fix.is_posted and fix.date]
    is_on_trunk = bool(row.fixes) and all(fix.is_on_trunk for fix in row.fixes)
    release = None
    if row.state is BranchState.FIXED and is_on_trunk and row.branch != TRUNK:
        release = Version(row.branch, first_release(row.branch))
    elif row.state is BranchState.FIXED and days and len(days) == len(row.fixes):
        release = release_after(row.branch, max(days))
    revisions = tuple(fix.revision for fix in row.fixes if fix.revision)
    return BranchFix(
        row.branch, row.state, revisions, release, max(days, default=None), is_on_trunk
    )


def _without_fix(bug: Bug, fixes: Sequence[BranchFix]) -> Answer:
    if commits := [revision.label for fix in fixes for revision in fix.revisions]:
        state = "is still open" if bug.is_open else "is not known to be closed"
        return Answer(Standing.UNKNOWN, f"{', '.join(commits)} was committed, but the bug {state}")
    if bug.is_open:
        # The archive may have stopped hearing of the bug long before it was fixed.
        when = f" ({bug.changed.date()})" if bug.changed else ""
        return Answer(Standing.NOT_FIXED, f"no fix seen; open at its last mail{when}")
    if bug.resolution == "FIXED":
        return Answer(Standing.UNKNOWN, "fixed, but the archive does not show in which release")
    if bug.resolution:
        return Answer(Standing.UNKNOWN, f"closed as {bug.resolution}, with no fix")
    return Answer(Standing.UNKNOWN, "the archive does not show whether it was fixed")


def _on_own_branch(fix: BranchFix, version: Version) -> Answer:
    fixed, yours = f"fixed {_where([fix])}", version.release
    first = fix.release.release if fix.release else None
    if yours is None:
        if first == first_release(fix.branch):
            return Answer(Standing.HAS_FIX, f"{fixed}, so every release of GCC {version} has it")
        return Answer(Standing.UNKNOWN, f"{fixed}; earlier releases lack it", fix.revisions)
    if first is not None and yours >= first:
        return Answer(Standing.HAS_FIX, f"{fixed}, so your {version} has the fix")
    # The newest release that is known to be without the fix.
    before = last_release_before(fix.branch, fix.committed) if fix.committed else None
    lacking = first - 1 if first is not None else before.release if before else None
    if lacking is not None and yours + version.is_snapshot <= lacking:
        return Answer(Standing.LACKS_FIX, f"{fixed}; your {version} lacks it", fix.revisions)
    if fix.committed:
        text = f"{fixed}; your {version} has it only if its sources are newer than {fix.committed}"
    else:
        text = f"{fixed}; the archive does not show whether your {version} has it"
    return Answer(Standing.UNKNOWN, text, fix.revisions)


def _where(fixes: Sequence[BranchFix]) -> str:
    """ "in 12.4 and 13.3 and on the GCC 14 branch"."""
    releases = [str(fix.release) for fix in reversed(fixes) if fix.release]
    branches = [
        TRUNK if fix.branch == TRUNK else f"the GCC {fix.branch} branch"
        for fix in reversed(fixes)
        if not fix.release
    ]
    parts = (
        f"{word} {_listed(names)}" for word, names in (("in", releases), ("on", branches)) if names
    )
    return " and ".join(parts)


def _listed(names: list[str]) -> str:
    return " and ".join(filter(None, (", ".join(names[:-1]), names[-1])))
