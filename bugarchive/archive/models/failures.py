"""The build failures that bugs report, and their workarounds."""

from django.db import models

from bugarchive.archive.models.bugs import BugPart


class ReportedFailure(BugPart):
    """A warning, an error, or an assembler's or linker's message that a bug's comment shows.

    `comment` is that comment's anchor. `BuildFailure` explains the other fields.
    """

    comment = models.TextField()
    kind = models.TextField()
    flag = models.TextField(null=True)
    message = models.TextField()
    wording = models.TextField()
    chain = models.JSONField()
    header = models.TextField(null=True)
    notes = models.JSONField()
    file = models.TextField(null=True)
    compiling = models.TextField(null=True)
    language = models.TextField(null=True)


class FailureTerm(BugPart):
    """A word of a bug's summary, or a flag, wording or library function of one of its failures."""

    term = models.TextField()

    class Meta:
        indexes = [models.Index(fields=["term", "bug"], name="by_failure_term")]


class Workaround(BugPart):
    """A sentence that says what helps against a bug, and the anchor of the comment that has it."""

    comment = models.TextField()
    text = models.TextField()
