"""The stored form of a bug's thread: a format byte, then MessagePack in a Zstandard frame.

Fields are stored under their names, so a new one needs a default and a renamed one a new format.
"""

import json
import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from msgspec import Raw, Struct, msgpack

from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.compression import FRAME_OPTIONS, open_frame, zstd
from bugarchive.bugmail.notification import Attachment, Change, DependencyNotice, Person
from bugarchive.errors import UserError
from bugarchive.fold.thread import BugThread, MarkerState, ThreadComment, ThreadEntry
from bugarchive.gcc.blocks import Block, Kind

FORMAT = b"\x03"
# Format 2 is JSON in a zlib stream, with each dataclass as the list of its fields.
FORMAT_2 = b"\x02"
# Format 1 is the same stream with no byte before it. Its zlib header begins with this one.
FORMAT_1_START = b"\x78"
EMPTY_THREAD = BugThread((), ())


class _UnopenedThread(Struct):
    entries: list[Raw]


class _CommentsOfEntry(Struct):
    comments: list[ThreadComment]


_PACKER = zstd.ZstdCompressor(options=FRAME_OPTIONS)
_encode = msgpack.Encoder().encode
_decode_thread = msgpack.Decoder(BugThread).decode
_decode_unopened = msgpack.Decoder(_UnopenedThread).decode
_decode_comments = msgpack.Decoder(_CommentsOfEntry).decode


def load_thread(key: int) -> BugThread:
    return load_threads([key]).get(key, EMPTY_THREAD)


def load_threads(keys: Iterable[int]) -> dict[int, BugThread]:
    return {key: unpack_thread(packed) for key, packed in packed_threads(keys)}


def packed_threads(keys: Iterable[int], most_bytes: int = 1 << 30) -> list[tuple[int, bytes]]:
    """(key, stored form) for those of the threads that are no larger than that."""
    sql = "SELECT bug_id, packed FROM archive_storedstory WHERE bug_id IN ? AND LENGTH(packed) <= ?"
    return fixed_sql.rows(sql, list(keys), most_bytes)


def pack_thread(thread: BugThread) -> bytes:
    return FORMAT + _PACKER.compress(_encode(thread), _PACKER.FLUSH_FRAME)


def unpack_thread(packed: bytes | memoryview) -> BugThread:
    if bytes(packed[:1]) != FORMAT:
        return _from_json(bytes(packed))
    return _decode_thread(open_frame(packed[1:]))


def unpack_comments(packed: bytes | memoryview) -> Iterator[ThreadComment]:
    """One at a time, for a reader that mostly stops at the first."""
    if bytes(packed[:1]) != FORMAT:
        yield from _from_json(bytes(packed)).comments
        return
    for entry in _decode_unopened(open_frame(packed[1:])).entries:
        yield from _decode_comments(entry).comments


def _from_json(stored: bytes) -> BugThread:
    if not stored.startswith((FORMAT_2, FORMAT_1_START)):
        raise UserError("this bug was stored by a newer bugarchive: upgrade to open it")
    entries, markers = json.loads(zlib.decompress(stored.removeprefix(FORMAT_2)))
    return BugThread(
        tuple([_entry(*entry) for entry in entries]),
        tuple([MarkerState(_date(at), None if b is None else tuple(b)) for at, b in markers]),
    )


def _entry(*fields: Any) -> ThreadEntry:
    date, who, is_filing, changes, comments, notices, messages = fields
    return ThreadEntry(
        _date(date),
        _person(who),
        is_filing,
        _changes(changes),
        tuple([_comment(*comment) for comment in comments]),
        tuple([DependencyNotice(n, summary, _changes(rows)) for n, summary, rows in notices]),
        tuple(messages),
    )


def _comment(*fields: Any) -> ThreadComment:
    number, anchor, author, date, text, blocks, attachment = fields
    return ThreadComment(
        number,
        anchor,
        _person(author),
        _date(date),
        text,
        tuple([Block(Kind(kind), start, end) for kind, start, end in blocks]),
        Attachment(*attachment) if attachment else None,
    )


def _changes(rows: list[Any]) -> tuple[Change, ...]:
    return tuple([Change(field, old, new, _person(who)) for field, old, new, who in rows])


def _person(fields: list[str] | None) -> Person | None:
    return Person(*fields) if fields else None


def _date(seconds: int | None) -> datetime | None:
    return None if seconds is None else datetime.fromtimestamp(seconds, UTC)
