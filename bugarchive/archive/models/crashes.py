"""The crashes that bugs report."""

from django.db import models

from bugarchive.archive.models.bugs import BugPart


def _index_of_known(*fields: str) -> models.Index:
    known = models.Q(**{f"{fields[0]}__isnull": False})
    return models.Index(fields=list(fields), condition=known, name="crash_" + "_".join(fields))


class Crash(BugPart):
    """A crash that a bug shows.

    `comment` is the anchor of the comment that shows it, or "" for the summary.
    """

    comment = models.TextField()
    message = models.TextField()
    function = models.TextField(null=True)
    file = models.TextField(null=True)
    line = models.IntegerField(null=True)
    pass_name = models.TextField(null=True)
    frames = models.JSONField()
    error = models.TextField(null=True)

    # The rest is for matching.
    kind = models.TextField()
    # A function of GCC, with "@" and its file or class if many have its name; failing that,
    # "file:" and a source file, or "text:" and the wording.
    site = models.TextField(null=True)
    caller = models.TextField(null=True)
    # The message and the error, less their variable parts.
    wording = models.TextField(null=True)
    error_wording = models.TextField(null=True)
    insn = models.TextField(null=True)
    fingerprint = models.TextField(null=True)
    front_end = models.TextField(null=True)
    # The position and the function in the code being compiled, unless they are a test case's.
    source = models.TextField(null=True)
    compiling = models.TextField(null=True)
    follows_error = models.BooleanField()
    # The version of GCC that the same comment names.
    version = models.TextField(null=True)

    class Meta:
        indexes = [
            _index_of_known("site", "bug"),
            _index_of_known("site", "line"),
            _index_of_known("caller", "site"),
            _index_of_known("error_wording", "bug"),
            _index_of_known("fingerprint", "bug"),
            _index_of_known("pass_name", "site", "bug"),
            _index_of_known("source"),
            _index_of_known("compiling"),
        ]
