"""What the answer for each bug rests on, and what must change for it to be worked out again."""

from django.db import models

from bugarchive.archive.models.bugs import Bug, BugPart


class StoredTestimony(models.Model):
    """One bug's testimony. Read it with `archive.queries.answers`.

    `told` is what its own mail gives. `placed` adds the calendar, other bugs and the repository,
    and is null while one of those has changed. `extents` is the exposure, for the search index.
    """

    bug = models.OneToOneField(
        Bug, models.DO_NOTHING, primary_key=True, db_constraint=False, related_name="+"
    )
    told = models.BinaryField()
    placed = models.BinaryField(null=True)
    extents = models.BinaryField(null=True)

    class Meta:
        indexes = [
            models.Index(fields=["bug"], condition=models.Q(placed=None), name="testimony_stale")
        ]


class Dependence(BugPart):
    """Something outside a bug that its placed testimony has read: a revision, or another bug."""

    topic = models.TextField(db_index=True)


class CalendarNotice(BugPart):
    """A release or a closing that a comment announces, and that the built-in calendar lacks."""

    occasion = models.TextField()
    branch = models.TextField()
    release = models.IntegerField()
    earliest = models.BigIntegerField()
    latest = models.BigIntegerField()


class StoredCalendar(models.Model):
    """The one row: the calendar, and how far the repository was read, when testimony was placed."""

    packed = models.BinaryField()
    repository_shape = models.TextField()
    commits_read = models.JSONField()
