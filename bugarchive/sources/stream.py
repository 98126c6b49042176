"""Tell by its content what one file or pipe holds, and read it."""

import itertools
from collections.abc import Callable, Iterator
from typing import BinaryIO

from . import export, mbox
from .chunks import HEAD_BYTES, DamagedFileError, peek, read_chunks
from .content import (
    MAX_MESSAGE_BYTES,
    TOO_LARGE,
    as_message,
    canonical,
    has_headers,
    is_extract,
    without_blank_top,
)
from .items import Item, RawMessage, Unreadable

_PACKED = (
    ("zip", 0, b"PK\x03\x04"),
    ("xz", 0, b"\xfd7zXZ"),
    ("bzip2", 4, b"1AY&SY"),
    ("zstd", 0, b"\x28\xb5\x2f\xfd"),
    ("tar", 257, b"ustar\x00"),
    ("tar", 257, b"ustar  \x00"),
)


def read_stream(stream: BinaryIO, name: str) -> Iterator[Item]:
    """Read standard input: one delivered message, an mbox, an export or an extract."""
    return read_file(stream, name, piped=True)


def read_file(
    stream: BinaryIO,
    name: str,
    on_progress: Callable[[int], None] | None = None,
    *,
    piped: bool = False,
    in_maildir: bool = False,
) -> Iterator[Item]:
    """Read one open file. `piped`: an MTA wrote it. `in_maildir`: it is one message."""
    count = 0
    try:
        head, chunks = _from_first_line(read_chunks(stream, on_progress))
        dialect = mbox.dialect_of(head, piped=piped)
        if not head:
            yield Unreadable(name, "holds no mail: it is empty")
        elif in_maildir:
            content = _whole(chunks)
            yield as_message(content.partition(b"\n")[2] if dialect else content, name)
        elif dialect is None:
            yield _lone_message(head, chunks, name)
        else:
            read = export.read_export if head.startswith(export.SEPARATOR) else _read_mbox
            for item in read(mbox.split(chunks, dialect), dialect, name):
                count += 1
                yield item
    except DamagedFileError as error:
        kept = f"; nothing after message {count:,} could be read" if count else ""
        yield Unreadable(name, f"{error}{kept}")


def _from_first_line(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    _, chunks = peek(chunks, HEAD_BYTES)
    head = without_blank_top(next(chunks))
    return peek(itertools.chain([head], chunks), HEAD_BYTES)


def _read_mbox(entries: Iterator[bytes | None], dialect: mbox.Dialect, name: str) -> Iterator[Item]:
    for number, entry in enumerate(entries, 1):
        origin = f"{name}, message {number}"
        if entry is None:
            yield Unreadable(origin, TOO_LARGE)
        else:
            yield as_message(dialect.unescape(entry.partition(b"\n")[2]), origin)


def _lone_message(head: bytes, chunks: Iterator[bytes], name: str) -> RawMessage | Unreadable:
    top = canonical(head)
    if has_headers(top):
        return as_message(_whole(chunks), name)
    if _is_binary(head) or not is_extract(top):
        return Unreadable(name, f"holds no mail: {_what_it_is(head)}")
    content = _whole(chunks)
    try:
        content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return Unreadable(name, f"line {line} is not UTF-8; save the extract as UTF-8")
    return as_message(content, name)


def _what_it_is(head: bytes) -> str:
    for kind, offset, magic in _PACKED:
        if head.startswith(magic, offset):
            return f"it is a {kind} file; unpack it first"
    if _is_binary(head):
        return "it is binary, or UTF-16 without a byte order mark"
    return "it is not an mbox, a message or the text of a Bugzilla notification"


def _is_binary(head: bytes) -> bool:
    """A stray NUL may come with pasted compiler output."""
    return head.count(b"\0", 0, HEAD_BYTES) > 8


def _whole(chunks: Iterator[bytes]) -> bytes:
    content = bytearray()
    for chunk in chunks:
        content += chunk
        if len(content) > MAX_MESSAGE_BYTES:
            raise DamagedFileError(TOO_LARGE)
    return bytes(content)
