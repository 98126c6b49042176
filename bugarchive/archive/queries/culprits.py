"""Revisions by the open regressions that they caused."""

from collections import defaultdict
from dataclasses import dataclass
from heapq import nlargest

from bugarchive.archive.models import Bug, Mention
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.coverage import coverage
from bugarchive.archive.queries.revision_identity import RevisionIdentities, commits_of
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import Role

# Nobody reads further down a ranking; a search finds any other revision.
MAX_CULPRITS = 1000


@dataclass(frozen=True, slots=True)
class Culprit:
    """`author` and `subject` are known once the commit has been posted on some bug."""

    revision: Revision
    open_regressions: int
    bugs: int
    author: str
    subject: str


@until_archive_changes
def top_culprits(limit: int = MAX_CULPRITS) -> list[Culprit]:
    """By open regressions; or by bugs in any state, where the mail tells few states."""
    blamed, by_label = _bugs_by_culprit()
    is_counted = Bug.objects.filter(is_open=True, is_regression=True)
    open_regressions = set(is_counted.values_list("key", flat=True))
    by_open = coverage().knows_most_states
    ranks = (
        (by_open and len(bugs & open_regressions), len(bugs), max(bugs), label)
        for label, bugs in blamed.items()
    )
    top = {
        by_label.get(label, Revision(label)): (len(blamed[label] & open_regressions), bugs)
        for _, bugs, _, label in nlargest(limit, ranks)
    }
    told = {revision: (c.author_name, c.subject) for revision, c in commits_of(top).items()}
    return [Culprit(r, *counts, *told.get(r, ("", ""))) for r, counts in top.items()]


def _bugs_by_culprit() -> tuple[dict[str, set[int]], dict[str, Revision]]:
    """Keys by label, and the revisions behind those labels that some mail gave without a name."""
    caused = Mention.objects.filter(role=Role.CAUSED.value)
    rows = list(caused.values_list("name", "hash", "svn", "bug"))
    nameless = {Revision(None, hash_, svn) for name, hash_, svn, _ in rows if not name}
    identities = RevisionIdentities(nameless)
    fullest = {(each.hash, each.svn): identities.fullest(each) for each in nameless}
    blamed: dict[str, set[int]] = defaultdict(set)
    for name, hash_, svn, key in rows:
        blamed[name or fullest[hash_, svn].label].add(key)
    return blamed, {revision.label: revision for revision in fullest.values()}
