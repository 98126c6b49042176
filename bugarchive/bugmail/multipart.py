"""The standard `email` parser, held within limits."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from email import message_from_bytes
from email.message import Message
from email.policy import Compat32
from itertools import count
from typing import Any

from bugarchive.bugmail.notification import BrokenMail

MAX_MIME_DEPTH = 10
MAX_MIME_PARTS = 200
MAX_MIME_LINES = 500_000
MAX_PART_HEADER = 2000

ALL_BASE64 = re.compile(r"(?:\s*+(?:[A-Za-z0-9+/=]{4})++[ \t]*+(?:\n|\Z))*+\s*+")
# Full lines, of which there may be none, and then a last one.
BASE64_BLOCK = r"""
    \s*+ (?: [A-Za-z0-9+/]{%d} [ \t]*+ \n )*+
    (?: (?:[A-Za-z0-9+/]{4})*+ (?: [A-Za-z0-9+/]{2,3}+ ={1,2} | (?=[ \t]*+\n|--|__) ) )?
"""
BASE64_LINE = re.compile(r"^[A-Za-z0-9+/]{60,}+(?=\s*+$)", re.MULTILINE)


@dataclass(frozen=True, slots=True)
class MimeParts:
    """A message's header lines, and its first text and HTML parts as (content, Content-Type)."""

    head: bytes
    text: tuple[bytes, str] | None
    html: tuple[bytes, str] | None


class _ShortHeaders(Compat32):
    """A policy that cuts long headers, over whose parameters `email` takes quadratic time."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return value[:MAX_PART_HEADER]


class _CountedPart(Message):
    """A MIME part that enforces the limits. The parser attaches it before it reads it."""

    def __init__(self, policy: Compat32) -> None:
        super().__init__(policy)
        self.depth = 0
        self.part_numbers = count(1)

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        payload.part_numbers = self.part_numbers
        if next(self.part_numbers) > MAX_MIME_PARTS:
            raise BrokenMail(f"It has more than {MAX_MIME_PARTS} MIME parts.")
        if payload.depth > MAX_MIME_DEPTH:
            raise BrokenMail(f"Its MIME parts are nested more than {MAX_MIME_DEPTH} deep.")
        super().attach(payload)


def read_parts(raw: bytes) -> list[MimeParts]:
    """The parts of the message itself, then those of each message attached to it."""
    with _parsed(raw) as message:
        attached = [
            inner
            for part in _leaves(message)
            if part.get_content_type() == "message/rfc822"
            for inner in _children(part)
        ]
        return [_first_parts(each) for each in (message, *attached)]


def attached_files(raw: bytes) -> list[tuple[str, str]]:
    """The name, or "", and the type of each part that is not the mail's own text or HTML."""
    files, bodies = [], {"text/plain", "text/html"}
    with _parsed(raw) as message:
        for part in _leaves(message):
            name, kind = part.get_filename() or "", part.get_content_type()
            if name or kind not in bodies:
                files.append((name, kind))
    return files


@contextmanager
def _parsed(raw: bytes) -> Iterator[Message]:
    if raw.count(b"\n") + raw.count(b"\r") > MAX_MIME_LINES:
        raise BrokenMail(f"Its MIME parts have more than {MAX_MIME_LINES:,} lines.")
    try:
        yield message_from_bytes(raw, _CountedPart, policy=_ShortHeaders())  # type: ignore[arg-type]
    except (ValueError, TypeError) as error:
        # `email` lets these out for RFC 2231 parameters that contradict themselves.
        raise BrokenMail("Its MIME headers cannot be read.") from error


def _children(part: Message) -> list[Message]:
    payload = part.get_payload() if part.is_multipart() else []
    return [child for child in payload if isinstance(child, Message)]


def _leaves(part: Message) -> Iterator[Message]:
    if part.get_content_maintype() != "multipart":
        yield part
    elif not part.is_multipart():
        raise BrokenMail("It is multipart mail whose parts cannot be found.")
    else:
        for child in _children(part):
            yield from _leaves(child)


def _first_parts(message: Message) -> MimeParts:
    found: dict[str, tuple[bytes, str]] = {}
    for part in _leaves(message):
        kind = part.get_content_type()
        if kind in ("text/plain", "text/html") and kind not in found:
            if part.get("content-transfer-encoding", "").strip().lower() == "base64":
                part.set_payload(_without_footer(str(part.get_payload())))
            content = part.get_payload(decode=True)
            if isinstance(content, bytes):
                found[kind] = content, part.get("content-type", "").lower()
    head = "".join(f"{name}: {value}\n" for name, value in message.items())
    return MimeParts(
        head.encode("utf-8", "surrogateescape"), found.get("text/plain"), found.get("text/html")
    )


def _without_footer(encoded: str) -> str:
    """Some lists append their footer as plain text, whose letters would be decoded as garbage."""
    if ALL_BASE64.fullmatch(encoded):
        return encoded
    first = BASE64_LINE.match(encoded.lstrip())
    block = re.match(BASE64_BLOCK % (len(first[0]) if first else 76), encoded, re.VERBOSE)
    # With more base64 to come, this was damage and no footer.
    return block[0] if block and not BASE64_LINE.search(encoded, block.end()) else encoded
