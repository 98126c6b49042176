"""The raw mail, and the bookkeeping of writing it."""

import uuid

from django.db import models

from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.compression import decompress

# Raise this when a change to parsing or folding would alter what old mail gives.
DERIVED_VERSION = 2


class Archive(models.Model):
    """The one row that describes the whole archive.

    Every write transaction begins by raising `counter` by a random step. So a value names one
    state, and an archive that is restored from a backup does not count through it again.
    """

    uuid = models.UUIDField(default=uuid.uuid4)
    counter = models.BigIntegerField(default=0)
    derived_version = models.IntegerField()

    @classmethod
    def current(cls) -> "Archive":
        if found := fixed_sql.instances(cls, "id = 1"):
            return found[0]
        return cls.objects.get_or_create(pk=1, defaults={"derived_version": DERIVED_VERSION})[0]

    @property
    def needs_rebuild(self) -> bool:
        return self.derived_version != DERIVED_VERSION


class PastCounter(models.Model):
    """A value that the archive's counter has had. Together they are the archive's lineage."""

    counter = models.BigIntegerField(primary_key=True)


class Outcome(models.IntegerChoices):
    """What came of parsing a stored message."""

    BUGMAIL = 0
    NOT_BUGMAIL = 1
    FAILED = 2


class Message(models.Model):
    """One mail as it came, with its envelope. `stamp` is the counter when it was stored."""

    digest = models.BinaryField(unique=True)
    tracker_given = models.TextField(null=True)
    received = models.DateTimeField()
    stamp = models.BigIntegerField()
    bug_key = models.BigIntegerField(null=True, db_index=True)
    outcome = models.SmallIntegerField(choices=Outcome)
    reason = models.TextField()
    packed = models.BinaryField()

    @property
    def content(self) -> bytes:
        return decompress(self.packed)

    @property
    def content_hash(self) -> str:
        return bytes(self.digest).hex()


class Tombstone(models.Model):
    """Mail with this fingerprint was removed on purpose and is not stored again."""

    fingerprint = models.TextField(primary_key=True)


class DirtyBug(models.Model):
    """A bug whose mail changed, at counter `stamp`, since it was last folded.

    `fault` says why the last try to fold it failed, if one did.
    """

    key = models.BigIntegerField(primary_key=True)
    stamp = models.BigIntegerField()
    fault = models.TextField(null=True)


class StoredReport(models.Model):
    """A report as the code of `edition` gave it at that value of the archive's `counter`."""

    name = models.TextField(primary_key=True)
    counter = models.BigIntegerField()
    edition = models.BigIntegerField()
    packed = models.BinaryField()
