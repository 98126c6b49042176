"""Remove a mail and all its copies on request."""

import re
from collections.abc import Iterable, Iterator

from django.db import connection

from bugarchive import bugmail
from bugarchive.archive.ingest.tombstones import (
    NO_BUG,
    against_copies,
    bury,
    digest_fingerprint,
    id_fingerprint,
    scope_of,
)
from bugarchive.archive.models import Message, Tombstone
from bugarchive.archive.storage.compression import decompress
from bugarchive.archive.workers import Progress
from bugarchive.errors import UserError

BATCH_MESSAGES = 2000

_CONTENT_HASH = re.compile(r"(?:sha256:)?([0-9a-f]{64})", re.IGNORECASE)
_HEADER_NAME = re.compile(r"^message-id:", re.IGNORECASE)


def forget(names: Iterable[str], on_progress: Progress) -> int:
    """Each name is a Message-ID or a content hash. Returns how many messages were removed.

    Their bugs are left dirty. A name that was forgotten before is no error, so that a run which
    was interrupted can be repeated.
    """
    digests, ids = set(), set()
    for name in names:
        if content_hash := _CONTENT_HASH.fullmatch(name.strip()):
            digests.add(bytes.fromhex(content_hash[1]))
        elif (bare := _HEADER_NAME.sub("", name.strip()).strip("<> \t")) and bare.isprintable():
            ids.add(bare)
        else:
            raise UserError(f"{name!r} is neither a Message-ID nor a content hash")
    return bury({*_against_digests(digests), *_against_ids(ids, on_progress)})


def _against_digests(digests: set[bytes]) -> Iterator[str]:
    for digest in sorted(digests):
        if message := Message.objects.filter(digest=digest).first():
            yield from _against(message)
        elif not Tombstone.objects.filter(pk=digest_fingerprint(digest)).exists():
            raise UserError(f"no message has the content hash {digest.hex()}; nothing was removed")


def _against_ids(ids: set[str], on_progress: Progress) -> Iterator[str]:
    missing = set(ids)
    for message_id, message in _messages_with(ids, on_progress) if ids else ():
        missing.discard(message_id)
        yield from _against(message)
        yield id_fingerprint(message_id, scope_of(message.bug_key))
        yield id_fingerprint(message_id, NO_BUG)
    for message_id in sorted(missing):
        if not Tombstone.objects.filter(pk=id_fingerprint(message_id, NO_BUG)).exists():
            raise UserError(f"no message has the Message-ID <{message_id}>; nothing was removed")


def _against(message: Message) -> Iterator[str]:
    yield digest_fingerprint(bytes(message.digest))
    yield from against_copies(message.content, scope_of(message.bug_key))


def _messages_with(ids: set[str], on_progress: Progress) -> Iterator[tuple[str, Message]]:
    """This reads all mail: an index of Message-IDs would cost every ingest and serve only this."""
    spellings = [message_id.encode() for message_id in ids]
    messages = Message.objects.order_by("pk").values_list("pk", "packed")
    total, done, last = messages.count(), 0, 0
    while rows := list(messages.filter(pk__gt=last)[:BATCH_MESSAGES]):
        for pk, packed in rows:
            content = decompress(packed)
            if any(spelling in content for spelling in spellings):
                for found in ids.intersection(bugmail.read_headers(content).message_ids):
                    yield from ((found, message) for message in Message.objects.filter(pk=pk))
        done, last = done + len(rows), rows[-1][0]
        on_progress(done, max(done, total))


def erase_freed_space() -> None:
    """SQLite keeps deleted rows in its free pages and its write-ahead log until they are reused."""
    if connection.vendor != "sqlite":
        return
    with connection.cursor() as cursor:
        cursor.execute("VACUUM")
        cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
        if cursor.fetchone()[0]:
            raise UserError(
                "the mail is removed, but a long read keeps it in SQLite's log: run forget again"
            )
