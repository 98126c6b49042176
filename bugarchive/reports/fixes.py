"""The fixes that stood committed at some time, and the backports that they leave owed."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from datetime import datetime
from typing import NamedTuple

from django.db.models import Q, QuerySet

from bugarchive.archive.models import Commit
from bugarchive.archive.queries.revision_identity import RevisionIdentities
from bugarchive.gcc.markers import FIRST_ONE_PART_BRANCH, TRUNK, branch_of_version, branch_order
from bugarchive.gcc.revisions import Revision


class CommittedFix(NamedTuple):
    """`branch` is the release that trunk then was, where the commit's name tells, or "trunk".

    `revision` is None for CVS, and `author` is "" where only a person said "fixed by".
    """

    revision: Revision | None
    branch: str | None
    is_on_trunk: bool = False
    author: str = ""


def dated_before(end: datetime | None) -> Q:
    return Q(date__lt=end) if end else Q()


def standing_fixes(
    commits: QuerySet[Commit], end: datetime | None
) -> dict[int, list[CommittedFix]]:
    """By bug, less those reverted before `end`. With no `end`, undated mail counts too."""
    made = commits.filter(dated_before(end), is_fix=True).order_by("pk")
    rows = list(made.values_list("bug", "name", "hash", "svn", "branch", "author_address"))
    revisions = {Revision(name, hash_, svn) for _, name, hash_, svn, _, _ in rows}
    identities = RevisionIdentities(revisions, end)
    reverted = identities.reverted_among(revisions)
    fixes: dict[int, list[CommittedFix]] = defaultdict(list)
    for key, name, hash_, svn, pushed_to, author in rows:
        revision = Revision(name, hash_, svn) if name or hash_ or svn else None
        if revision and reverted and identities.fullest(revision).label in reverted:
            continue
        if pushed_to == TRUNK:
            fixes[key].append(CommittedFix(revision, release_of(name) or TRUNK, True, author))
        elif branch_of_version(pushed_to) == pushed_to:
            fixes[key].append(CommittedFix(revision, pushed_to, False, author))
    return dict(fixes)


def release_of(name: str | None) -> str | None:
    """r13-3358 is in GCC 13. Names before r5 say nothing of a release."""
    major = int(name[1:].partition("-")[0]) if name else 0
    return str(major) if major >= FIRST_ONE_PART_BRANCH else None


def unfixed_branches(marked: Sequence[str], fixes: Iterable[CommittedFix]) -> tuple[str, ...]:
    """A commit to trunk also mends every branch that was made after it."""
    left = list(marked)
    for fix in fixes:
        if fix.branch == TRUNK:
            # Subversion's numbers do not say which release trunk was: at most the newest marked.
            left = [branch for branch in left if branch != marked[-1]]
        elif fix.is_on_trunk and fix.branch:
            left = [branch for branch in left if branch_order(branch) < branch_order(fix.branch)]
        else:
            left = [branch for branch in left if branch != fix.branch]
    return tuple(left)
