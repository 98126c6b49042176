"""Cut an mbox of any dialect into its entries."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from .content import MAX_MESSAGE_BYTES

# From ada at example.org  Mon Jun  2 09:15:07 2014     (seconds and zones come and go)
_SEPARATOR = re.compile(
    rb"""
    From\ (?P<sender>[^\n]{0,300}?)[ \t]{0,9}
    (?P<date>
        [A-Z][a-z]{2},?\ {1,3}(?:[A-Z][a-z]{2}\ {1,3}\d\d?|\d\d?\ [A-Z][a-z]{2}\ \d{4})
        \ {1,3}\d\d?:\d\d[\w :+()-]{0,40}
    )\r{0,2}\n
    """,
    re.VERBOSE,
)
_FROM_LINE_AND_HEADER = re.compile(rb"From [^\n]{0,400}\n[A-Za-z][\w.-]{0,100}:(?!//)")
_ESCAPED = re.compile(rb"\n>(?=>*+From )")
_NEEDS_ESCAPE = re.compile(rb"^(?=>*+From )", re.MULTILINE)
# `git format-patch` opens every patch with this date, and people paste patches into comments.
_PATCH_DATE = b"Mon Sep 17 00:00:00 2001"
_LOOKAHEAD = 1024
# Escapes and CRLF make an entry longer than its message.
_MAX_ENTRY_BYTES = MAX_MESSAGE_BYTES * 5 // 4


@dataclass(frozen=True, slots=True)
class Dialect:
    """How one file separates its messages, as its first line shows."""

    first_line: bytes
    sender: bytes | None
    dated_by_git: bool
    pipermail: bool
    may_be_unescaped: bool

    def separates(self, buffer: bytes, start: int) -> bool:
        """Whether the `From ` line at `start` opens a new message."""
        if buffer.startswith(self.first_line, start):
            return True
        separator = _SEPARATOR.match(buffer, start)
        if separator is None:
            return self.sender is None and bool(_FROM_LINE_AND_HEADER.match(buffer, start))
        if separator["date"] == _PATCH_DATE:
            return self.dated_by_git
        if not self.may_be_unescaped or separator["sender"] == self.sender:
            return True
        return bool(_FROM_LINE_AND_HEADER.match(buffer, start))

    def unescape(self, body: bytes) -> bytes:
        """A message's bytes with the `>From ` escapes of this dialect undone."""
        if b">From " not in body:
            return body
        if self.pipermail:
            return body.replace(b"\n>From ", b"\nFrom ")
        if b"\n\nFrom " in body or b"\n\r\nFrom " in body:
            return body  # Whoever wrote this escaped nothing.
        return _ESCAPED.sub(b"\n", b"\n" + body)[1:]


def dialect_of(head: bytes, *, piped: bool) -> Dialect | None:
    """The dialect of an mbox, or None if `head` opens none. An MTA's pipe has no escapes."""
    separator = _SEPARATOR.match(head)
    if not separator and not _FROM_LINE_AND_HEADER.match(head):
        return None
    pipermail = bool(separator and b" at " in separator["sender"])
    return Dialect(
        first_line=head[: head.index(b"\n") + 1],
        sender=separator["sender"] if separator else None,
        dated_by_git=bool(separator and separator["date"] == _PATCH_DATE),
        pipermail=pipermail,
        may_be_unescaped=piped or pipermail,
    )


def split(chunks: Iterator[bytes], dialect: Dialect) -> Iterator[bytes | None]:
    """Yield each entry with its separator line, and None for one that is too large to hold."""
    held: list[bytes] = []
    held_size = 0
    for piece, ends_entry in _pieces(chunks, dialect):
        if ends_entry and not held_size:
            yield piece
            continue
        held_size += len(piece)
        held.append(piece)
        if held_size > _MAX_ENTRY_BYTES:
            held.clear()
        if ends_entry:
            yield b"".join(held) if held else None
            held, held_size = [], 0


def _pieces(chunks: Iterator[bytes], dialect: Dialect) -> Iterator[tuple[bytes, bool]]:
    rest = b""
    try:
        for chunk in chunks:
            buffer = rest + chunk
            limit = max(len(buffer) - _LOOKAHEAD, 0)
            rest = buffer[limit:]
            yield from _cut(buffer, limit, dialect)
    except Exception:
        # Entries that ended before the damage are whole; the open one may not be.
        yield from _cut(rest, len(rest), dialect)
        raise
    yield from _cut(rest, len(rest), dialect)
    yield b"", True


def _cut(buffer: bytes, limit: int, dialect: Dialect) -> Iterator[tuple[bytes, bool]]:
    start = at = 0
    while at := buffer.find(b"\nFrom ", at, limit + len(b"From ")) + 1:
        if dialect.separates(buffer, at):
            yield buffer[start:at], True
            start = at
    yield buffer[start:limit], False


def escape(content: bytes) -> bytes:
    """Quote as mboxrd does, which loses nothing."""
    return _NEEDS_ESCAPE.sub(b">", content) if b"From " in content else content
