"""All that the archive knows of one revision. Its page, the API and `revision` all start here."""

from dataclasses import dataclass

from bugarchive.archive.models import Bug, RepositoryCommit
from bugarchive.archive.queries.lookup import NotFound, bugs_by_key
from bugarchive.archive.queries.repository_commits import find_commits, stored_topology
from bugarchive.archive.queries.revision_identity import KnownCommit, RevisionIdentities, commits_of
from bugarchive.archive.queries.revision_kin import Kin
from bugarchive.archive.queries.revision_links import (
    RevisionLink,
    RevisionLinks,
    links_and_kin,
    links_of_revisions,
)
from bugarchive.archive.storage.threads import load_thread
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.gcc.commits import read_commit
from bugarchive.gcc.references import bug_numbers
from bugarchive.gcc.revisions import Revision, parse_revision


@dataclass(frozen=True, slots=True)
class Relative:
    """A backport, original or revert of the revision that a report is about."""

    revision: Revision
    commit: KnownCommit | None
    is_undone: bool


@dataclass(frozen=True, slots=True)
class RevisionReport:
    """A revision with its bugs, relatives and releases.

    `commits` holds it and its relatives, where the repository or a notice on some bug shows them.
    `backports_caused` are the bugs that blame only a backport of it, and `undone` the backports
    that were reverted. `releases` are the first of each series that has it or a backport, reverted
    or not, and None unless the repository holds the commit.
    """

    revision: Revision
    links: RevisionLinks
    backports_caused: list[RevisionLink]
    bugs: dict[int, Bug]
    kin: Kin
    undone: frozenset[Revision]
    commits: dict[Revision, KnownCommit]
    message: str | None
    releases: list[str] | None

    @property
    def commit(self) -> KnownCommit | None:
        return self.commits.get(self.revision)

    @property
    def absent_bugs(self) -> list[int]:
        """The numbers of GCC's bugs that its message names, but that are not among its `bugs`."""
        listed = {bug.number for bug in self.bugs.values() if bug.tracker == GCC_TRACKER}
        return sorted(set(bug_numbers(self.message or "")) - listed)

    @property
    def relatives(self) -> dict[str, list[Relative]]:
        """Under the words for each relation that it has."""
        kin = self.kin
        related = {
            "Backport of": kin.picked_from,
            "Backports": kin.backports,
            "Reverts": kin.reverts,
            "Reverted by": kin.reverted_by,
        }
        return {
            words: [Relative(each, self.commits.get(each), each in self.undone) for each in some]
            for words, some in related.items()
            if some
        }


def find_revision(spelling: str) -> Revision:
    """The fullest spelling of a revision that mail or the repository knows, or NotFound."""
    return _identify(spelling)[0]


def report_on_revision(spelling: str) -> RevisionReport:
    revision, identities = _identify(spelling)
    links, kin_by_revision = links_and_kin([revision], identities)
    kin = kin_by_revision.get(revision, Kin())
    blaming = {link.bug_key for link in links.caused}
    of_backports = links_of_revisions(kin.backports).caused
    of_backports = list({e.bug_key: e for e in of_backports if e.bug_key not in blaming}.values())
    reverted = RevisionIdentities(kin.backports).reverted_among(kin.backports)
    key = identities.key_of(revision)
    stored = RepositoryCommit.objects.get(key=key) if key else None
    relatives = (*kin.picked_from, *kin.backports, *kin.reverts, *kin.reverted_by)
    return RevisionReport(
        revision=revision,
        links=links,
        backports_caused=of_backports,
        bugs=bugs_by_key({link.bug_key for link in (*links.all, *of_backports)}),
        kin=kin,
        undone=frozenset(each for each in kin.backports if each.label in reverted),
        commits=commits_of([revision, *relatives]),
        message=stored.message if stored else _posted_message(links),
        releases=_releases(stored, kin) if stored else None,
    )


def _identify(spelling: str) -> tuple[Revision, RevisionIdentities]:
    asked = parse_revision(spelling)
    if not asked:
        raise NotFound(f"{spelling[:80]!r} is no revision: write r13-3358, r256989 or g:HASH")
    identities = RevisionIdentities([asked])
    revision = identities.fullest(asked)
    if identities.key_of(asked):
        # `git describe` gives a vendor's or a user's own commit a count that is another's.
        if asked.hash and not str(revision.hash).startswith(asked.hash):
            raise NotFound(
                f"the repository has no commit g:{asked.hash}, and its {revision.label} is "
                f"g:{str(revision.hash)[:14]}"
            )
        return revision, identities
    if spellings := identities.all_of(asked):
        return identities.fullest(spellings[0]), identities
    if identities.is_ambiguous(asked):
        raise NotFound(f"several commits are spelled {asked.label}: give more of the hash")
    also = ", and the repository has no such commit" if stored_topology() else ""
    raise NotFound(f"no mail in the archive names the revision {asked.label}{also}")


def _posted_message(links: RevisionLinks) -> str | None:
    own = (link.mention for link in links.all if link.is_posted and not link.backport)
    posted = next(own, None)
    comment = load_thread(posted.bug_id).comment_at(posted.anchor) if posted else None
    commit = read_commit(comment.text) if comment else None
    return commit.message if commit else None


def _releases(commit: RepositoryCommit, kin: Kin) -> list[str]:
    topology = stored_topology()
    seats = [commit.seat, *(each.seat for each in find_commits(kin.backports).values())]
    return [tag.release for tag in topology.first_releases(seats)] if topology else []
