"""The bugs that are related to one bug, each with its reasons."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from bugarchive.archive.keys import number_of
from bugarchive.archive.models import Bug, Link
from bugarchive.archive.queries.duplicates import chains_from, duplicates_of
from bugarchive.archive.queries.lookup import LISTED_FIELDS, bugs_by_key
from bugarchive.archive.queries.revision_links import RevisionLinks
from bugarchive.archive.storage import fixed_sql
from bugarchive.fold.links import LinkKind
from bugarchive.gcc.revisions import Revision

# What to say of the other bug: when this bug's mail makes the claim, and when the other's does.
WORDING = {
    LinkKind.DEPENDS_ON: ("this bug depends on it", "this bug blocks it"),
    LinkKind.BLOCKS: ("this bug blocks it", "this bug depends on it"),
    LinkKind.SEE_ALSO: ("see also", "see also"),
    LinkKind.REFERS_TO: ("referred to here", "refers to this bug"),
}


@dataclass(frozen=True, slots=True)
class Reason:
    """Why two bugs are related. `anchor` is that of this bug's comment that gives the reason."""

    words: str
    revision: Revision | None = None
    anchor: str = ""

    def __str__(self) -> str:
        return f"{self.words} {self.revision.label}" if self.revision else self.words


@dataclass(frozen=True, slots=True)
class Related:
    """A bug that is related to this one, and why.

    `bug` is None when the archive has no mail on it.
    """

    tracker: str
    number: int
    bug: Bug | None
    reasons: tuple[Reason, ...]


def related_bugs(bug: Bug, links: RevisionLinks, neighbours: RevisionLinks) -> list[Related]:
    """The closest ties first. The links are those of `links_with_neighbours`."""
    claims = fixed_sql.instances(Link, "bug_id = ? OR target_key = ?", bug.key, bug.key)
    claims.sort(key=lambda claim: claim.pk)
    reasons: dict[int, dict[str, Reason]] = defaultdict(dict)
    has_duplicates = any(claim.kind not in WORDING for claim in claims)
    for key, reason in (
        *(_by_duplicates(bug) if has_duplicates else ()),
        *_by_revisions(links, neighbours),
        *_by_claims(bug, claims),
    ):
        if key != bug.key:
            reasons[key].setdefault(reason.words, reason)
    bugs = bugs_by_key(reasons, LISTED_FIELDS)
    trackers = {claim.target_key: claim.target_tracker for claim in claims}
    trackers |= {key: other.tracker for key, other in bugs.items()}
    return [
        Related(trackers.get(key, bug.tracker), number_of(key), bugs.get(key), (*said.values(),))
        for key, said in reasons.items()
    ]


def _by_duplicates(bug: Bug) -> Iterator[tuple[int, Reason]]:
    chain = chains_from([bug.key])[bug.key]
    for previous, key in zip([bug.key, *chain], chain, strict=False):
        through = "" if previous == bug.key else f", through {number_of(previous)}"
        yield key, Reason(f"this bug is a duplicate of it{through}")
    for key, original in duplicates_of(bug.key).items():
        through = "" if original == bug.key else f", through {number_of(original)}"
        yield key, Reason(f"duplicate of this bug{through}")


def _by_revisions(own: RevisionLinks, others: RevisionLinks) -> Iterator[tuple[int, Reason]]:
    culprits = {link.revision.label for link in own.caused}
    fixes = {link.revision.label for link in own.fixed}
    for words, ours, theirs in (
        ("caused by this bug's fix", fixes, others.caused),
        ("this bug was caused by its fix", culprits, others.fixed),
        ("same culprit", culprits, others.caused),
        ("same fix", fixes, others.fixed),
    ):
        for link in theirs:
            if link.revision.label in ours:
                yield link.bug_key, Reason(words, link.revision)


def _by_claims(bug: Bug, claims: list[Link]) -> Iterator[tuple[int, Reason]]:
    for kind, (ours, theirs) in WORDING.items():
        of_kind = [claim for claim in claims if claim.kind == kind]
        for claim in sorted(of_kind, key=lambda claim: (claim.bug_id != bug.key, claim.bug_id)):
            if claim.bug_id == bug.key:
                yield claim.target_key, Reason(ours, anchor=claim.anchor)
            else:
                yield claim.bug_id, Reason(theirs)
