"""Bugs as they stood in the past. `fold.history` and `fold.news` say what the columns hold."""

from django.db import models

from bugarchive.archive.models.bugs import BugPart


class Span(BugPart):
    """The bug's state from the second `since` up to, but not including, `until`."""

    since = models.BigIntegerField()
    until = models.BigIntegerField()
    status = models.TextField(null=True)
    resolution = models.TextField(null=True)
    is_closed = models.BooleanField()
    priority = models.TextField(null=True)
    severity = models.TextField(null=True)
    component = models.TextField(null=True)
    milestone = models.TextField(null=True)
    assignee = models.TextField(null=True)
    keywords = models.TextField()
    kind = models.SmallIntegerField()
    branches = models.TextField(null=True)
    is_inherited = models.BooleanField()
    culprits = models.TextField()
    lacks_comments = models.BooleanField(default=False)
    title = models.TextField()

    class Meta:
        indexes = [
            # Counts and charts read this index alone, and never the table.
            models.Index(
                fields=[
                    "until",
                    "since",
                    "branches",
                    "priority",
                    "status",
                    "kind",
                    "bug",
                    "is_closed",
                ],
                condition=models.Q(is_closed=False),
                name="span_not_closed",
            )
        ]


class Event(BugPart):
    """One dated mail. `news` holds the bits of `News`."""

    date = models.BigIntegerField(db_index=True)
    news = models.SmallIntegerField()
    is_activity = models.BooleanField()
    chore = models.TextField(null=True)
    edit = models.BigIntegerField(null=True)
    detail = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["edit"], condition=models.Q(edit__isnull=False), name="event_edit")
        ]
