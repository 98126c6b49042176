"""Bugs as they stand, and their claims about one another."""

from django.db import models


class Bug(models.Model):
    """Null is unknown or empty. `stamp` is the archive's counter when the bug was last folded.

    `opened` is known only from a dated filing mail; `first_mail` and `changed` from any dated one.
    """

    # Always given. As an auto field it is SQLite's rowid, which every index then holds for free.
    key = models.BigAutoField(primary_key=True)
    stamp = models.BigIntegerField(db_index=True)
    tracker = models.TextField()
    number = models.IntegerField()
    tracker_url = models.TextField(null=True)
    title = models.TextField()
    summary = models.TextField(null=True)
    product = models.TextField(null=True)
    component = models.TextField(null=True)
    version = models.TextField(null=True)
    status = models.TextField(null=True)
    status_is_from_filing = models.BooleanField()
    is_open = models.BooleanField(null=True)
    resolution = models.TextField(null=True)
    priority = models.TextField(null=True)
    severity = models.TextField(null=True)
    milestone = models.TextField(null=True)
    assignee = models.TextField(null=True)
    reporter = models.TextField(null=True)
    host = models.TextField(null=True)
    target = models.TextField(null=True)
    build = models.TextField(null=True)
    keywords = models.JSONField()
    known_to_work = models.JSONField()
    known_to_fail = models.JSONField()
    see_also = models.JSONField()
    is_regression = models.BooleanField()
    branches = models.JSONField()
    duplicate_of = models.IntegerField(null=True)
    opened = models.DateTimeField(null=True)
    first_mail = models.DateTimeField(null=True, db_index=True)
    changed = models.DateTimeField(null=True, db_index=True)
    comment_count = models.IntegerField()
    is_invented = models.BooleanField()

    class Meta:
        indexes = [
            models.Index(fields=["tracker", "is_open", "is_regression"], name="bug_tracker"),
            models.Index(fields=["component", "is_open", "is_regression"], name="bug_component"),
            models.Index(fields=["component", "changed"], name="bug_component_changed"),
            models.Index(fields=["assignee", "is_open"], name="bug_assignee"),
        ]

    @property
    def status_words(self) -> str | None:
        return f"{self.status} when filed" if self.status_is_from_filing else self.status

    @property
    def state_words(self) -> str:
        """Its state in as few words as will do: "FIXED", "NEW" or "status unknown"."""
        return self.resolution or self.status_words or "status unknown"


class BugPart(models.Model):
    """A row that the fold of one bug owns, and replaces whole."""

    bug = models.ForeignKey(Bug, models.DO_NOTHING, db_constraint=False, related_name="+")

    class Meta:
        abstract = True


class StoredStory(models.Model):
    """One bug's thread, compressed. Read it with `archive.storage.threads`."""

    bug = models.OneToOneField(
        Bug, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )
    packed = models.BinaryField()


class PrecomputedBug(models.Model):
    """Parts of one bug's page, as the code of `edition` made them when the bug had `stamp`.

    Read it with `archive.storage.precomputed`.
    """

    bug = models.OneToOneField(
        Bug, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )
    stamp = models.BigIntegerField()
    edition = models.BigIntegerField()
    assessment = models.BinaryField()
    traits = models.BinaryField()
    history = models.BinaryField()

    class Meta:
        # Tells which bugs are left to precompute without reading the large rows.
        indexes = [models.Index(fields=["stamp", "edition", "bug"], name="precomputed_at")]


class BugBranch(BugPart):
    """A branch that the bug's marker names, with the fields that branches are counted by."""

    branch = models.TextField()
    is_open = models.BooleanField(null=True)
    priority = models.TextField(null=True)

    class Meta:
        indexes = [models.Index(fields=["branch", "is_open", "priority", "bug"], name="by_branch")]


class Link(BugPart):
    """One bug's reference to another.

    `kind` is a LinkKind. The archive may well lack the target.
    """

    kind = models.TextField()
    target_key = models.BigIntegerField(db_index=True)
    target_tracker = models.TextField()
    target_number = models.IntegerField()
    anchor = models.TextField()


class RemovedBug(models.Model):
    """A bug that lost its last mail at counter `stamp`, so that indexes drop it too."""

    key = models.BigIntegerField(primary_key=True)
    stamp = models.BigIntegerField(db_index=True)
