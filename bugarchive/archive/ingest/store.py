"""The first pass of ingest: store each new message and mark its bug dirty, in one transaction."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from hashlib import sha256

from django.utils import timezone

from bugarchive.archive.ingest.reading import Identification, identify
from bugarchive.archive.ingest.tombstones import buried
from bugarchive.archive.models import Message
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.compression import compress
from bugarchive.archive.storage.writing import database_time, insert, mark_dirty, writing
from bugarchive.archive.workers import map_in_workers
from bugarchive.sources.items import RawMessage

BATCH_MESSAGES = 2000
BATCH_BYTES = 8_000_000

Batch = dict[bytes, RawMessage]


@dataclass
class StoreCounts:
    """The tally of a run's first pass.

    `stamps` are those of the transactions that stored something. `origins` tells, by digest, where
    each message that named no bug was found.
    """

    read: int = 0
    stored: int = 0
    forgotten: int = 0
    stamps: set[int] = field(default_factory=set)
    origins: dict[bytes, str] = field(default_factory=dict)


def store_messages(messages: Iterable[RawMessage], tracker: str | None, tally: StoreCounts) -> None:
    waiting: list[Batch] = []

    def unseen_batches() -> Iterator[list[tuple[bytes, str | None]]]:
        for batch in _batches(messages, tracker, tally):
            if unseen := _drop_stored(batch):
                waiting.append(unseen)
                yield [(message.content, message.tracker) for message in unseen.values()]

    for prepared in map_in_workers(_prepare, unseen_batches()):
        _write(waiting.pop(0), prepared, tally)


def _batches(
    messages: Iterable[RawMessage], tracker: str | None, tally: StoreCounts
) -> Iterator[Batch]:
    batch: Batch = {}
    size = 0
    for message in messages:
        tally.read += 1
        size += len(message.content)
        if tracker:
            message = replace(message, tracker=tracker)
        batch.setdefault(sha256(message.content).digest(), message)
        if len(batch) >= BATCH_MESSAGES or size >= BATCH_BYTES:
            yield batch
            batch, size = {}, 0
    if batch:
        yield batch


def _drop_stored(batch: Batch) -> Batch:
    """Stored mail is passed over, unless it comes with a tracker that may move it."""
    stored = _stored_digests(batch)
    if given := [digest for digest in stored if batch[digest].tracker]:
        _move_to_given_tracker({digest: batch[digest] for digest in given})
    return {digest: message for digest, message in batch.items() if digest not in stored}


def _stored_digests(batch: Batch) -> set[bytes]:
    stored = fixed_sql.rows("SELECT digest FROM archive_message WHERE digest IN ?", list(batch))
    return {bytes(digest) for (digest,) in stored}


def _move_to_given_tracker(batch: Batch) -> None:
    rows = Message.objects.filter(digest__in=list(batch), bug_key__isnull=False)
    moves = []
    for digest, old_key, old_tracker in rows.values_list("digest", "bug_key", "tracker_given"):
        message = batch[bytes(digest)]
        if message.tracker != old_tracker:
            key = identify(message.content, message.tracker).bug_key
            if key not in (old_key, None):
                moves.append((digest, message.tracker, old_key, key))
    if not moves:
        return
    with writing() as stamp:
        for digest, tracker, _, key in moves:
            Message.objects.filter(digest=digest).update(tracker_given=tracker, bug_key=key)
        mark_dirty((key for _, _, *keys in moves for key in keys), stamp)


def _prepare(messages: list[tuple[bytes, str | None]]) -> list[tuple[Identification, bytes]]:
    identifications = [identify(content, tracker) for content, tracker in messages]
    return list(zip(identifications, [compress(content) for content, _ in messages], strict=True))


def _write(batch: Batch, prepared: list[tuple[Identification, bytes]], tally: StoreCounts) -> None:
    now = database_time(timezone.now().replace(microsecond=0))
    with writing() as stamp:
        # Asked again, since an earlier batch or another process may have stored some by now.
        stored = _stored_digests(batch)
        kept_out = buried(
            (message.content, identification.bug_key)
            for message, (identification, _) in zip(batch.values(), prepared, strict=True)
        )
        rows, keys = [], []
        for (digest, message), (identification, packed) in zip(
            batch.items(), prepared, strict=True
        ):
            if kept_out and message.content in kept_out:
                tally.forgotten += 1
            elif digest not in stored:
                received = database_time(message.received) if message.received else now
                reading = (identification.bug_key, identification.outcome, identification.reason)
                rows.append((digest, message.tracker, received, stamp, *reading, packed))
                keys.append(identification.bug_key)
                if identification.bug_key is None:
                    tally.origins[digest] = message.origin
        insert(Message, rows)
        mark_dirty(keys, stamp)
    tally.stored += len(rows)
    tally.stamps.add(stamp)
