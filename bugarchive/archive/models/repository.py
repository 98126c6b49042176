"""GCC's git repository, as far as `sync-git` has read it.

The commits and the topology are truth that no mail can give. `NamedBug` and `Kinship` are read
from the commits' messages, and `rebuild` reads them again.
"""

from django.db import models

from bugarchive.bugmail.notification import Person
from bugarchive.gcc.revisions import Revision
from bugarchive.gcc.topology import ReleaseTag, Seat, Topology


class Repository(models.Model):
    """The one row, once a repository has been given.

    The messages of the commits up to the key `read_up_to` have been read. `is_whole` is false
    from an import's first write to its last.
    """

    address = models.TextField()
    reached = models.DateTimeField(null=True)
    is_whole = models.BooleanField(default=False)
    read_up_to = models.BigIntegerField(default=0)
    basepoints = models.JSONField(default=dict)
    forks = models.JSONField(default=dict)
    tags = models.JSONField(default=list)

    @property
    def topology(self) -> Topology:
        return Topology(
            basepoints={int(major): depth for major, depth in self.basepoints.items()},
            forks=self.forks,
            tags=tuple(ReleaseTag(name, series, Seat(*seat)) for name, series, seat in self.tags),
        )


class RepositoryCommit(models.Model):
    """A commit of master or of a release branch. Keys follow the order of import.

    `date` is when it was committed. `authored` is git's other time, which a cherry-pick keeps.
    """

    key = models.BigAutoField(primary_key=True)
    branch = models.TextField()
    depth = models.IntegerField()
    name = models.TextField(null=True)
    hash = models.TextField()
    hash_prefix = models.TextField()
    svn = models.IntegerField(null=True)
    date = models.DateTimeField()
    authored = models.DateTimeField()
    author_name = models.TextField()
    author_address = models.TextField()
    subject = models.TextField()
    message = models.TextField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["branch", "depth"], name="one_to_a_seat")]
        indexes = [
            models.Index(fields=["name"], name="repository_name"),
            models.Index(fields=["hash_prefix"], name="repository_hash"),
            models.Index(fields=["svn"], name="repository_svn"),
            models.Index(fields=["authored"], name="repository_authored"),
            models.Index(fields=["author_address", "author_name"], name="repository_author"),
        ]

    @property
    def revision(self) -> Revision:
        return Revision(self.name, self.hash, self.svn)

    @property
    def author(self) -> Person:
        return Person(self.author_address, self.author_name)

    @property
    def seat(self) -> Seat:
        return Seat(self.branch, self.depth)


class NamedBug(models.Model):
    """A bug of GCC's tracker that a commit's message names. The archive may have no mail on it."""

    commit = models.ForeignKey(
        RepositoryCommit, models.DO_NOTHING, db_constraint=False, related_name="+"
    )
    number = models.IntegerField(db_index=True)


class Kinship(models.Model):
    """A commit that is a backport of `source`, or that reverts it."""

    commit = models.ForeignKey(
        RepositoryCommit, models.DO_NOTHING, db_constraint=False, related_name="+"
    )
    source = models.ForeignKey(
        RepositoryCommit, models.DO_NOTHING, db_constraint=False, related_name="+"
    )
    is_revert = models.BooleanField()
