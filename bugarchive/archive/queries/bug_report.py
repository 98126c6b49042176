"""All that the archive knows of one bug. Its page, the API and `show` all start here."""

from dataclasses import dataclass

from bugarchive.archive.models import Bug, Crash, Workaround
from bugarchive.archive.queries.answers import assess_bug
from bugarchive.archive.queries.ranges import CommitRange, range_between
from bugarchive.archive.queries.related import Related, related_bugs
from bugarchive.archive.queries.revision_identity import KnownCommit, commits_of
from bugarchive.archive.queries.revision_links import (
    RevisionLink,
    RevisionLinks,
    links_with_neighbours,
)
from bugarchive.archive.queries.workarounds import workarounds_of
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.threads import load_thread
from bugarchive.fold.thread import BugThread
from bugarchive.gcc.answer.branches import BranchFix
from bugarchive.gcc.answer.wording import Answer
from bugarchive.gcc.versions import Version


@dataclass(frozen=True, slots=True)
class SuspectedRange:
    """The last good and the first bad revision of a bisection that was not finished."""

    good: RevisionLink
    bad: RevisionLink

    @property
    def commits(self) -> CommitRange | None:
        return range_between(self.good.revision, self.bad.revision)


@dataclass(frozen=True, slots=True)
class BugReport:
    """One bug in full. `answer` is for `version`."""

    bug: Bug
    thread: BugThread
    links: RevisionLinks
    version: Version | None
    answer: Answer
    branches: tuple[BranchFix, ...]
    is_fixed_somewhere: bool
    original: int | None
    crashes: list[Crash]
    related: list[Related]
    workarounds: list[Workaround]

    @property
    def fix_label(self) -> str:
        """What to call its commits, which are no fix until somebody says that they worked."""
        return "Fixed by" if self.is_fixed_somewhere or self.bug.is_open is False else "Committed"

    @property
    def has_known_versions(self) -> bool:
        return any(row.known_to_fail or row.known_to_work for row in self.branches)

    @property
    def culprits(self) -> list[tuple[RevisionLink, KnownCommit | None]]:
        """Each blamed revision, with its author and subject where those are known."""
        commits = commits_of(link.revision for link in self.links.caused)
        return [(link, commits.get(link.revision)) for link in self.links.caused]

    @property
    def reverted(self) -> list[RevisionLink]:
        """Commits that were posted on this bug and have since been reverted."""
        return [link for link in self.links.mentioned if link.is_reverted and link.is_posted]

    @property
    def suspected_range(self) -> SuspectedRange | None:
        """The last range that one comment gave, while no culprit is known."""
        ends = {(link.mention.anchor, link.mention.bound): link for link in self.links.mentioned}
        for (anchor, bound), link in reversed(ends.items()):
            if bound == "bad" and (anchor, "good") in ends and not self.links.caused:
                return SuspectedRange(ends[anchor, "good"], link)
        return None


def report_on_bug(bug: Bug, version: Version | None = None) -> BugReport:
    thread = load_thread(bug.key)
    links, neighbours = links_with_neighbours(bug.key)
    assessed = assess_bug(bug, version)
    return BugReport(
        bug=bug,
        thread=thread,
        links=links,
        version=version,
        answer=assessed.answer,
        branches=assessed.branches,
        is_fixed_somewhere=assessed.exposure.has_fix_somewhere,
        original=assessed.exposure.testimony.original,
        crashes=fixed_sql.instances(Crash, "bug_id = ? ORDER BY id", bug.key),
        related=related_bugs(bug, links, neighbours),
        workarounds=workarounds_of([bug])[bug.key],
    )
