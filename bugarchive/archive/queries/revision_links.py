"""Which revisions caused, fixed or are mentioned in which bugs, across identities and reverts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from bugarchive.archive.models import Mention
from bugarchive.archive.queries.revision_identity import RevisionIdentities
from bugarchive.fold.claims import CommitRelation
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import Role


@dataclass(frozen=True, slots=True)
class RevisionLink:
    """`revision` is the fullest spelling, and `mention` the best evidence for the link."""

    revision: Revision
    mention: Mention
    is_reverted: bool

    @property
    def bug_key(self) -> int:
        return self.mention.bug_id

    @property
    def is_posted(self) -> bool:
        return self.mention.tie == CommitRelation.POSTED


@dataclass(frozen=True, slots=True)
class RevisionLinks:
    """A revision that caused or fixed a bug is not also listed as mentioned in it."""

    caused: list[RevisionLink] = field(default_factory=list)
    fixed: list[RevisionLink] = field(default_factory=list)
    mentioned: list[RevisionLink] = field(default_factory=list)

    @property
    def all(self) -> list[RevisionLink]:
        return [*self.caused, *self.fixed, *self.mentioned]


def links_of_bug(key: int) -> RevisionLinks:
    return links_of_bugs([key])[key]


def links_of_bugs(keys: Iterable[int]) -> dict[int, RevisionLinks]:
    """In a fixed number of queries, however many bugs."""
    links = {key: RevisionLinks() for key in keys}
    mentions = list(Mention.objects.filter(bug__in=list(links)).order_by("pk"))
    identities = RevisionIdentities(mention.revision for mention in mentions)
    fullest = {mention.revision: identities.fullest(mention.revision) for mention in mentions}
    reverted = identities.reverted_among(fullest.values())
    for role, link in _settle(mentions, fullest, reverted):
        getattr(links[link.bug_key], role).append(link)
    return links


def links_of_revision(revision: Revision) -> RevisionLinks:
    """Each link is to one bug, in the order of their keys."""
    return links_of_revisions([revision])


def links_of_revisions(revisions: Iterable[Revision]) -> RevisionLinks:
    revisions = list(revisions)
    identities = RevisionIdentities(revisions)
    mentions = identities.mentions_of(revisions)
    fullest = {mention.revision: identities.fullest(mention.revision) for mention in mentions}
    reverted = {fullest[m.revision].label for m in mentions if m.tie == CommitRelation.REVERTED}
    reverted |= identities.reverted_in_repository(revisions)
    links = RevisionLinks()
    for role, link in _settle(mentions, fullest, reverted):
        getattr(links, role).append(link)
    return links


def _settle(
    mentions: list[Mention], fullest: dict[Revision, Revision], reverted: set[str]
) -> list[tuple[Role, RevisionLink]]:
    by_pair: dict[tuple[int, str], list[Mention]] = defaultdict(list)
    for mention in mentions:
        by_pair[mention.bug_id, fullest[mention.revision].label].append(mention)
    settled = []
    for (_, label), said in by_pair.items():
        said.sort(key=lambda mention: (mention.tie != CommitRelation.POSTED, mention.bound is None))
        best = {Role(mention.role): mention for mention in reversed(said)}
        if label in reverted:
            best.pop(Role.FIXED, None)
        if Role.CAUSED in best or Role.FIXED in best:
            best.pop(Role.MENTIONED, None)
        else:
            best = {Role.MENTIONED: said[0]}
        revision = fullest[said[0].revision]
        settled += [(r, RevisionLink(revision, m, label in reverted)) for r, m in best.items()]
    return settled
