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
            # Counts read this index alone, and never the table.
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
            ),
            models.Index(fields=["since"], condition=models.Q(is_closed=False), name="span_since"),
        ]


class ChartDay(models.Model):
    """How many spans of one branch's unclosed regressions `began` and `ended` on one day.

    `day` counts from 1970. `priority` is "" where unknown, and `is_open` false where the state is.
    `met` counts those of the spans that have no length: bugs first seen in mid-life.
    """

    tracker_bits = models.BigIntegerField()
    branch = models.TextField()
    day = models.IntegerField()
    priority = models.TextField()
    is_open = models.BooleanField()
    began = models.IntegerField()
    ended = models.IntegerField()
    met = models.IntegerField()

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["tracker_bits", "branch", "day", "priority", "is_open"], name="chart_day"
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
