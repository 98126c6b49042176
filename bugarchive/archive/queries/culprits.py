"""Revisions by the open regressions that they caused."""

from collections import defaultdict
from dataclasses import dataclass
from heapq import nlargest

from bugarchive.archive.models import Bug, Mention
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.coverage import coverage
from bugarchive.archive.queries.revision_identity import RevisionIdentities, commits_of
from bugarchive.archive.queries.revision_links import links_with_originals
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import Role

# Nobody reads further down a ranking; a search finds any other revision.
MAX_CULPRITS = 1000


@dataclass(frozen=True, slots=True)
class Culprit:
    """A blamed revision. `author` and `subject` are empty until a notice or git tells them."""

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

    def rank(label: str) -> tuple[int, int, int, str]:
        bugs = blamed[label]
        return by_open and len(bugs & open_regressions), len(bugs), max(bugs), label

    top = {label: by_label.get(label, Revision(label)) for label in nlargest(limit, blamed, rank)}
    # A count leads to the revision's bugs, and a backport has those of its original too.
    for link in links_with_originals(top.values()).caused:
        if link.backport and link.backport.label in top:
            blamed[link.backport.label].add(link.bug_key)
    told = {each: (c.author_name, c.subject) for each, c in commits_of(top.values()).items()}
    return [
        Culprit(
            top[label], len(bugs & open_regressions), len(bugs), *told.get(top[label], ("", ""))
        )
        for label in sorted(top, key=rank, reverse=True)
        for bugs in [blamed[label]]
    ]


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
