"""Revisions as each bug's mail spelled them. `archive.spellings` joins the spellings."""

from django.db import models

from bugarchive.archive.models.bugs import BugPart
from bugarchive.fold.pushes import PUSH_ANCHOR
from bugarchive.gcc.revisions import Revision


class Spelled(BugPart):
    """A revision as one bug's text spells it.

    `anchor` is that of the comment that names the revision, or "" for the summary.
    """

    name = models.TextField(null=True)
    hash = models.TextField(null=True)
    hash_prefix = models.TextField(null=True)
    svn = models.IntegerField(null=True)
    anchor = models.TextField()
    date = models.DateTimeField(null=True)

    class Meta:
        abstract = True
        indexes = [
            models.Index(fields=["name"], name="%(class)s_name"),
            models.Index(fields=["hash_prefix"], name="%(class)s_hash"),
            models.Index(fields=["svn"], name="%(class)s_svn"),
        ]

    @property
    def revision(self) -> Revision:
        return Revision(self.name, self.hash, self.svn)

    @property
    def is_from_repository(self) -> bool:
        return self.anchor.startswith(PUSH_ANCHOR)


class Mention(Spelled):
    """A revision that a bug names, and the part it plays there.

    `role` is a Role, `tie` a Tie, and `bound` the "good" or "bad" end of a suspected range.
    """

    role = models.TextField()
    evidence = models.TextField()
    bound = models.TextField(null=True)
    tie = models.TextField(null=True)

    class Meta(Spelled.Meta):
        indexes = [
            *Spelled.Meta.indexes,
            models.Index(
                fields=["bug", "name", "hash", "svn"],
                condition=models.Q(role="caused"),
                name="mention_caused",
            ),
        ]


class Commit(Spelled):
    """A commit comment. Its message stays in the thread; a CVS commit has no revision."""

    branch = models.TextField()
    author_name = models.TextField()
    author_address = models.TextField(db_index=True)
    subject = models.TextField()
    is_fix = models.BooleanField()
    is_revert = models.BooleanField()
