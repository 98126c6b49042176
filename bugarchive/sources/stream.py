"""The mail in one file or pipe, whose format is told by its content."""

import codecs
import itertools
import re
from collections.abc import Iterable, Iterator
from pathlib import PurePath
from typing import BinaryIO

from . import export, mbox
from .content import (
    MAX_MESSAGE_BYTES,
    TOO_LARGE,
    TOP_BYTES,
    as_message,
    canonical,
    has_headers,
    is_emlx,
    is_extract,
    title_length,
    without_blank_top,
    without_emlx_frame,
)
from .items import Item, RawMessage, Unreadable
from .unpacking import Chunks, Member, Unpacker, UnpackError, is_litter, peek

# Mail shrinks to a tenth or a twentieth; deflate's best is a thousandth.
MAX_EXPANSION = 250
MAX_MEMBERS = 2_000_000

# A Maildir's file is named by the time of delivery: 1725272100.M1P2.host:2,S
_MAILDIR_NAME = r"(?:\d{9,}[._][^/]*|[^/]*[:;!]2,[A-Za-z]*)"
_MAILDIR_MESSAGE = re.compile(rf"(?:^|/)(?:cur|new)/{_MAILDIR_NAME}$")
_BOOKKEEPING = re.compile(
    rf"""
    (?:^|/) (?:
        [^/]*\.msf | msgFilterRules\.dat | popstate\.dat | filterlog\.html          # Thunderbird
      | table_of_contents | Info\.plist | [^/]*\.emlxpart                           # Apple Mail
      | [^/]*\.mbox/.*/Attachments (?:/.*)?
      | Takeout/archive_browser\.html                                               # Gmail
      | dovecot[.-](?:index|uid|keywords|list|mailbox|acl)[^/]*                     # Maildir
      | courierimap[^/]* (?:/.*)? | maildir(?:folder|size) | subscriptions | tmp/{_MAILDIR_NAME}
    )$
    """,
    re.VERBOSE,
)
_OTHER_FORMATS = {
    b"\xd0\xcf\x11\xe0": "it is an Outlook .msg or another Office file; save the mail as .eml",
    b"!BDN": "it is an Outlook .pst file; convert it to an mbox, with readpst for one",
    b"7z\xbc\xaf": "it is a 7z file; unpack it first",
    b"Rar!\x1a": "it is a rar file; unpack it first",
    b"%PDF-": "it is a PDF; save the mail as .eml",
    b"{\\rtf": "it is rich text; save the mail as .eml or plain text",
}


def is_bookkeeping(path: PurePath) -> bool:
    """Whether a file is one that a mail program keeps beside its mail."""
    return bool(_BOOKKEEPING.search(path.as_posix()))


def _is_passed_over(member: PurePath) -> bool:
    # Maildir++ hides its sub-folders.
    if _MAILDIR_MESSAGE.search(member.as_posix()):
        return is_litter(PurePath(member.name)) or "__MACOSX" in member.parts
    return is_litter(member) or is_bookkeeping(member)


MAIL_UNPACKER = Unpacker(
    max_members=MAX_MEMBERS, max_expansion=MAX_EXPANSION, passes_over=_is_passed_over
)


def read_stream(stream: BinaryIO, name: str) -> Iterator[Item]:
    """Read standard input: one delivered message, or whatever a file may hold."""
    return read_members(MAIL_UNPACKER.read_stream(stream, name), piped=True)


def read_members(
    members: Iterable[Member | Unreadable], *, piped: bool = False, in_maildir: bool = False
) -> Iterator[Item]:
    """Read unpacked files. `piped`: an MTA may have written them. `in_maildir`: one mail each."""
    for member in members:
        if isinstance(member, Unreadable):
            yield member
            continue
        is_one_mail = in_maildir or bool(_MAILDIR_MESSAGE.search(member.name))
        count = 0
        try:
            for item in _read_member(member, piped=piped, is_one_mail=is_one_mail):
                count += 1
                yield item
        except UnpackError as error:
            kept = f"; nothing after message {count:,} could be read" if count else ""
            yield Unreadable(member.name, f"{error}{kept}")


def _read_member(member: Member, *, piped: bool, is_one_mail: bool) -> Iterator[Item]:
    name = member.name
    head, chunks = _from_first_line(_as_utf8(member.chunks()))
    if is_emlx(head):
        yield as_message(without_emlx_frame(_whole(chunks)), name)
        return
    if not mbox.dialect_of(head, piped=piped) and (title := title_length(head)):
        head, chunks = _without(title, chunks)
    dialect = mbox.dialect_of(head, piped=piped)
    if not head:
        yield Unreadable(name, "holds no mail: it is empty")
    elif is_one_mail:
        content = _whole(chunks)
        yield as_message(content.partition(b"\n")[2] if dialect else content, name)
    elif dialect is None:
        yield _lone_message(head, chunks, name)
    else:
        read = export.read_export if head.startswith(export.SEPARATOR) else _read_mbox
        yield from read(mbox.split(chunks, dialect), dialect, name)


def _as_utf8(chunks: Chunks) -> Chunks:
    head, chunks = peek(chunks, 2)
    if not head.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        yield from chunks
        return
    try:
        yield from (text.encode() for text in codecs.iterdecode(chunks, "utf-16"))
    except UnicodeError:
        raise UnpackError("the UTF-16 text is damaged; save the file as UTF-8") from None


def _from_first_line(chunks: Chunks) -> tuple[bytes, Chunks]:
    head, chunks = peek(chunks, TOP_BYTES)
    return _without(len(head) - len(without_blank_top(head)), chunks)


def _without(size: int, peeked: Chunks) -> tuple[bytes, Chunks]:
    """Peek again, past `size` bytes of the head that was peeked at."""
    return peek(itertools.chain([next(peeked)[size:]], peeked), TOP_BYTES)


def _read_mbox(entries: Iterator[bytes | None], dialect: mbox.Dialect, name: str) -> Iterator[Item]:
    for number, entry in enumerate(entries, 1):
        origin = f"{name}, message {number}"
        if entry is None:
            yield Unreadable(origin, TOO_LARGE)
        else:
            yield as_message(dialect.unescape(entry.partition(b"\n")[2]), origin)


def _lone_message(head: bytes, chunks: Chunks, name: str) -> RawMessage | Unreadable:
    top = canonical(head)
    if has_headers(top):
        return as_message(_whole(chunks), name)
    if cause := _why_no_extract(top):
        return Unreadable(name, f"holds no mail: {cause}")
    content = _whole(chunks)
    try:
        content.decode()
    except UnicodeDecodeError as error:
        line = content.count(b"\n", 0, error.start) + 1
        return Unreadable(name, f"line {line} is not UTF-8; save the extract as UTF-8")
    return as_message(content, name)


def _why_no_extract(top: bytes) -> str | None:
    for magic, cause in _OTHER_FORMATS.items():
        if top.startswith(magic):
            return cause
    # A stray NUL may come with pasted compiler output.
    if top.count(b"\0", 0, 4096) > 8:
        return "it is binary, or UTF-16 without a byte order mark"
    if not is_extract(top):
        return "it is not an mbox, a message or the text of a Bugzilla notification"
    return None


def _whole(chunks: Chunks) -> bytes:
    content = bytearray()
    for chunk in chunks:
        content += chunk
        if len(content) > MAX_MESSAGE_BYTES:
            raise UnpackError(TOO_LARGE)
    return bytes(content)
