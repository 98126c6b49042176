"""A bug's state on each branch. A branch that nothing speaks of is left out, never "fine"."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum

from bugarchive.archive.models import Bug, Commit
from bugarchive.archive.queries.revision_links import RevisionLinks, links_of_bugs
from bugarchive.fold.claims import CommitRelation
from bugarchive.fold.thread import MarkerState
from bugarchive.gcc.markers import branch_of_version, branch_order
from bugarchive.gcc.revisions import Revision

TRUNK = "trunk"


class BranchState(StrEnum):
    FIXED = "fixed"
    COMMITTED = "committed"  # There is a commit, but the bug is still open for this branch.
    AFFECTED = "affected"
    LISTED = "listed"  # The marker names it; the bug is closed, or its status is unknown.
    DROPPED = "dropped"  # It left the marker with no commit seen: fixed unseen, or closed.
    FAILS = "fails"  # Nothing but the known-to-fail and known-to-work fields speak of it.
    WORKS = "works"
    MIXED = "mixed"

    @property
    def words(self) -> str:
        return {
            BranchState.AFFECTED: "still affected",
            BranchState.LISTED: "marked, no fix seen",
            BranchState.DROPPED: "no longer marked, no fix seen",
            BranchState.FAILS: "known to fail",
            BranchState.WORKS: "known to work",
            BranchState.MIXED: "depends on the release",
        }.get(self, self.value)


@dataclass(frozen=True, slots=True)
class Fix:
    """`revision` is None for CVS. `is_posted` is false where only a person said "fixed by"."""

    revision: Revision | None
    anchor: str
    date: datetime | None
    is_on_trunk: bool
    is_posted: bool


@dataclass(frozen=True, slots=True)
class BranchRow:
    """A commit to trunk belongs to the release that trunk then was, where its name tells."""

    branch: str
    state: BranchState
    fixes: tuple[Fix, ...]
    known_to_work: tuple[str, ...]
    known_to_fail: tuple[str, ...]


def branch_tables(bugs: Sequence[Bug]) -> dict[int, list[BranchRow]]:
    """For many bugs in a fixed number of queries, without the branches that left their markers."""
    links = links_of_bugs(bug.key for bug in bugs)
    commits: dict[int, list[Commit]] = defaultdict(list)
    for commit in Commit.objects.filter(bug__in=list(links)).order_by("pk"):
        commits[commit.bug_id].append(commit)
    return {bug.key: branch_table(bug, links[bug.key], commits[bug.key]) for bug in bugs}


def branch_table(
    bug: Bug, links: RevisionLinks, commits: Sequence[Commit], markers: Iterable[MarkerState] = ()
) -> list[BranchRow]:
    """Newest branch first."""
    fixes = _fixes_by_branch(links, commits)
    works, fails = _by_branch(bug.known_to_work), _by_branch(bug.known_to_fail)
    once_marked = {branch for marker in markers for branch in marker.branches or ()}
    branches = {*bug.branches, *once_marked, *fixes, *works, *fails}
    return [
        BranchRow(
            branch,
            _state(bug, branch, has_fix=branch in fixes, was_marked=branch in once_marked)
            or _state_by_versions(works=branch in works, fails=branch in fails),
            tuple(fixes.get(branch, ())),
            tuple(works.get(branch, ())),
            tuple(fails.get(branch, ())),
        )
        for branch in sorted(branches, key=lambda b: (branch_order(b), b), reverse=True)
    ]


def _state(bug: Bug, branch: str, *, has_fix: bool, was_marked: bool) -> BranchState | None:
    is_marked = branch in bug.branches
    if has_fix:
        is_done = bug.is_open is False or (bug.is_regression and bug.branches and not is_marked)
        return BranchState.FIXED if is_done else BranchState.COMMITTED
    if is_marked:
        return BranchState.AFFECTED if bug.is_open else BranchState.LISTED
    return BranchState.DROPPED if was_marked else None


def _state_by_versions(*, works: bool, fails: bool) -> BranchState:
    if works and fails:
        return BranchState.MIXED
    return BranchState.WORKS if works else BranchState.FAILS


def _fixes_by_branch(links: RevisionLinks, commits: Sequence[Commit]) -> dict[str, list[Fix]]:
    posted = {commit.anchor: commit for commit in commits}
    fixes: dict[str, list[Fix]] = defaultdict(list)
    for link in links.fixed:
        mention = link.mention
        commit = posted.get(mention.anchor) if mention.tie == CommitRelation.POSTED else None
        pushed_to = commit.branch if commit else ""
        branch = _branch_of(link.revision) if pushed_to in ("", TRUNK) else None
        fix = Fix(link.revision, mention.anchor, mention.date, pushed_to == TRUNK, bool(commit))
        if _is_gcc_branch(branch := branch or pushed_to):
            fixes[branch].append(fix)
    for commit in commits:
        if commit.is_fix and commit.revision == Revision() and _is_gcc_branch(commit.branch):
            fix = Fix(None, commit.anchor, commit.date, commit.branch == TRUNK, is_posted=True)
            fixes[commit.branch].append(fix)
    return fixes


def _branch_of(revision: Revision) -> str | None:
    """r13-3358 is in GCC 13. Names before r5 say nothing of a release."""
    major = int(revision.name[1:].partition("-")[0]) if revision.name else 0
    return str(major) if major >= 5 else None


def _is_gcc_branch(branch: str) -> bool:
    """A vendor's or a development branch is no release of GCC."""
    return branch == TRUNK or branch_of_version(branch) == branch


def _by_branch(versions: list[str]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for version in versions:
        if branch := branch_of_version(version):
            grouped[branch].append(version)
    return grouped
