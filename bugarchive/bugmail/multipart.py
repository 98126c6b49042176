"""The standard `email` parser, held within limits."""

from collections.abc import Iterator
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
    if raw.count(b"\n") + raw.count(b"\r") > MAX_MIME_LINES:
        raise BrokenMail(f"Its MIME parts have more than {MAX_MIME_LINES:,} lines.")
    try:
        message = message_from_bytes(raw, _CountedPart, policy=_ShortHeaders())  # type: ignore[arg-type]
        attached = [
            inner
            for part in _leaves(message)
            if part.get_content_type() == "message/rfc822"
            for inner in _children(part)
        ]
        return [_first_parts(each) for each in (message, *attached)]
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
            content = part.get_payload(decode=True)
            if isinstance(content, bytes):
                found[kind] = content, part.get("content-type", "").lower()
    head = "".join(f"{name}: {value}\n" for name, value in message.items())
    return MimeParts(
        head.encode("utf-8", "surrogateescape"), found.get("text/plain"), found.get("text/html")
    )
