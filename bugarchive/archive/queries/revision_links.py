"""Which revisions caused, fixed or are mentioned in which bugs, across identities and reverts."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from bugarchive.archive.models import Mention
from bugarchive.archive.queries.revision_identity import RevisionIdentities
from bugarchive.archive.queries.revision_kin import Kin, kin_of
from bugarchive.archive.storage import fixed_sql
from bugarchive.fold.claims import CommitRelation
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.roles import Role


@dataclass(frozen=True, slots=True)
class RevisionLink:
    """A revision's role in one bug. `revision` is the fullest spelling, `mention` the evidence.

    `backport` is set where that was asked about, and has the role from its original `revision`.
    """

    revision: Revision
    mention: Mention
    is_reverted: bool
    backport: Revision | None = None

    @property
    def bug_key(self) -> int:
        return self.mention.bug_id

    @property
    def is_posted(self) -> bool:
        return self.mention.tie == CommitRelation.POSTED


@dataclass(frozen=True, slots=True)
class RevisionLinks:
    """Links by role. A revision that caused or fixed a bug is not also mentioned in it."""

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
    return _links_of_bugs(keys)[0]


def links_with_neighbours(key: int) -> tuple[RevisionLinks, RevisionLinks]:
    """A bug's links, and all links of the commits that caused or fixed it."""
    links, identities = _links_of_bugs([key])
    revisions = [link.revision for link in (*links[key].caused, *links[key].fixed)]
    return links[key], _links(revisions, identities, identities.mentions_of(revisions))


def _links_of_bugs(keys: Iterable[int]) -> tuple[dict[int, RevisionLinks], RevisionIdentities]:
    links = {key: RevisionLinks() for key in keys}
    mentions = fixed_sql.instances(Mention, "bug_id IN ? ORDER BY id", list(links))
    identities = RevisionIdentities(mention.revision for mention in mentions)
    fullest = {mention.revision: identities.fullest(mention.revision) for mention in mentions}
    reverted = identities.reverted_among(fullest.values())
    for role, link in _settle(mentions, fullest, reverted):
        getattr(links[link.bug_key], role).append(link)
    return links, identities


def links_of_revisions(revisions: Iterable[Revision]) -> RevisionLinks:
    """The bugs whose mail names these very commits, in the order of their keys."""
    revisions = list(revisions)
    identities = RevisionIdentities(revisions)
    return _links(revisions, identities, identities.mentions_of(revisions))


def links_with_originals(revisions: Iterable[Revision]) -> RevisionLinks:
    """As `links_of_revisions`, but a backport also causes and fixes what its original does."""
    revisions = list(revisions)
    return links_and_kin(revisions, RevisionIdentities(revisions))[0]


def links_and_kin(
    revisions: list[Revision], identities: RevisionIdentities
) -> tuple[RevisionLinks, dict[Revision, Kin]]:
    """The result of `links_with_originals`, and the relatives that were looked up for it."""
    mentions = identities.mentions_of(revisions)
    kin = kin_of(revisions, identities, mentions)
    own = _links(revisions, identities, mentions)
    copies: dict[str, list[Revision]] = defaultdict(list)
    for backport, relatives in sorted(kin.items(), key=lambda item: item[0].label):
        for original in relatives.originals:
            copies[original.label].append(backport)
    theirs = links_of_revisions({o for relatives in kin.values() for o in relatives.originals})

    def inherited(links: list[RevisionLink], settled: list[RevisionLink]) -> list[RevisionLink]:
        known = {(link.bug_key, link.revision.label) for link in settled}
        found = {
            (link.bug_key, backport.label): replace(link, backport=backport)
            for link in links
            for backport in copies[link.revision.label]
        }
        return [link for pair, link in found.items() if pair not in known]

    # A backport that was posted on the bug has been judged there.
    fixes = inherited(theirs.fixed, [e for e in own.all if e.is_posted] + own.fixed + own.caused)
    fixed = own.fixed + [e for e in fixes if e.backport and not kin[e.backport].reverted_by]
    caused = own.caused + inherited(theirs.caused, own.caused)
    placed = {(e.bug_key, (e.backport or e.revision).label) for e in (*caused, *fixed)}
    mentioned = [e for e in own.mentioned if (e.bug_key, e.revision.label) not in placed]
    by_bug = (sorted(some, key=lambda link: link.bug_key) for some in (caused, fixed, mentioned))
    return RevisionLinks(*by_bug), kin


def _links(
    revisions: list[Revision], identities: RevisionIdentities, mentions: list[Mention]
) -> RevisionLinks:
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
