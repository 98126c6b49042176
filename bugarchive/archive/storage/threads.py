"""The stored form of a bug's thread: a format byte, then compressed JSON."""

import json
import zlib
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from typing import Any

from bugarchive.archive.models import StoredStory
from bugarchive.bugmail.notification import Attachment, Change, DependencyNotice, Person
from bugarchive.errors import UserError
from bugarchive.fold.thread import BugThread, MarkerState, ThreadComment, ThreadEntry
from bugarchive.gcc.blocks import Block, Kind

FORMAT = b"\x02"
# Format 1 is the same stream with no byte before it. Its zlib header begins with this one.
FORMAT_1_START = b"\x78"
LEVEL = 3
EMPTY_THREAD = BugThread((), ())


def load_thread(key: int) -> BugThread:
    return load_threads([key]).get(key, EMPTY_THREAD)


def load_threads(keys: Iterable[int]) -> dict[int, BugThread]:
    rows = StoredStory.objects.filter(bug__in=list(keys)).values_list("bug", "packed")
    return {key: unpack_thread(packed) for key, packed in rows}


def pack_thread(thread: BugThread) -> bytes:
    text = json.dumps(thread, default=_as_json, separators=(",", ":"))
    return FORMAT + zlib.compress(text.encode(), LEVEL)


def _as_json(value: Any) -> object:
    """A dataclass is the list of its fields, which the functions below read back in order."""
    if isinstance(value, datetime):
        return int(value.timestamp())
    return [getattr(value, name) for name in value.__slots__]


def unpack_thread(packed: bytes | memoryview) -> BugThread:
    entries, markers = _decoded(packed)
    return BugThread(
        tuple([_entry(*entry) for entry in entries]),
        tuple([MarkerState(_date(at), None if b is None else tuple(b)) for at, b in markers]),
    )


def unpack_comments(packed: bytes | memoryview) -> Iterator[ThreadComment]:
    """One at a time, for a reader that mostly stops at the first."""
    entries, _ = _decoded(packed)
    for _, _, _, _, comments, _, _ in entries:
        yield from (_comment(*comment) for comment in comments)


def _decoded(packed: bytes | memoryview) -> Any:
    stored = bytes(packed)
    if not stored.startswith((FORMAT, FORMAT_1_START)):
        raise UserError("this bug was stored by a newer bugarchive: upgrade to open it")
    return json.loads(zlib.decompress(stored.removeprefix(FORMAT)))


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
