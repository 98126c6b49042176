"""Who wrote which commits, by the repository and by the notices posted on bugs."""

from collections.abc import Collection

from bugarchive.archive.models import Commit, Mention, RepositoryCommit
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.repository_commits import find_commits, is_named_in, revisions_in
from bugarchive.archive.queries.revision_identity import RevisionIdentities
from bugarchive.bugmail.addresses import read_identity
from bugarchive.bugmail.notification import Person
from bugarchive.gcc.roles import Role


@until_archive_changes
def commit_authors() -> list[Person]:
    """Each address with each name that it has committed under."""
    posted, stored = (
        model.objects.values_list("author_address", "author_name").distinct()
        for model in (Commit, RepositoryCommit)
    )
    return [Person(address, name) for address, name in sorted({*posted, *stored}) if address]


def author_addresses(typed: str) -> set[str]:
    """By address in any disguise, by the login before its @, or by one or all words of a name."""
    wanted = (read_identity(typed).address or " ".join(typed.split())).casefold()

    def goes_by(author: Person) -> tuple[str, ...]:
        address, name = author.address.casefold(), author.name.casefold()
        return address, address.partition("@")[0], name, *name.split()

    return {author.address for author in commit_authors() if wanted in goes_by(author)}


def blames_on(addresses: Collection[str]) -> list[Mention]:
    """The mentions that blame a commit of one of these authors."""
    blames = Mention.objects.filter(role=Role.CAUSED)
    stored = RepositoryCommit.objects.filter(is_named_in(blames), author_address__in=addresses)
    posted = Commit.objects.filter(author_address__in=addresses)
    revisions = revisions_in(stored) | revisions_in(posted)
    return RevisionIdentities(revisions).mentions_of(revisions, Role.CAUSED)


def count_commits(addresses: Collection[str]) -> int:
    """A commit counts once, however often it was posted."""
    posted = revisions_in(Commit.objects.filter(author_address__in=addresses))
    stored = RepositoryCommit.objects.filter(author_address__in=addresses).count()
    counted = [c for c in find_commits(posted).values() if c.author_address in addresses]
    return stored + len(posted) - len(counted)
