"""A mail taken apart into headers, text and HTML."""

import binascii
import codecs
import re
from collections.abc import Mapping
from itertools import repeat

from msgspec import Struct

from bugarchive.bugmail.decoding import decode_words, to_text, unflow
from bugarchive.bugmail.extract import split_extract
from bugarchive.bugmail.gateways import restore_links
from bugarchive.bugmail.multipart import read_parts
from bugarchive.bugmail.notification import BrokenMail

MAX_HEADER_BYTES = 256 * 1024
MAX_HEADER_VALUE = 4000

_HEADER_START = rb"[!-9;-~]++:(?!//)|[ \t]++\S"
HEADER_LINE = re.compile(_HEADER_START)
END_OF_HEADERS = re.compile(rb"\n(?!%b)" % _HEADER_START)
# An extract may begin `Re: ...`, so one line with a colon does not make a mail.
USUAL_HEADER = re.compile(
    rb"^(?:from|to|subject|date|message-id|received|content-type|x-bugzilla-\w+):", re.I | re.M
)
# Thunderbird's "Save as text" puts each value on the line below its name.
VALUE_BELOW = re.compile(rb"^([A-Za-z-]{2,30}:)\n(?![A-Za-z-]{2,30}:$)", re.MULTILINE)
CHARSET = re.compile(r"""charset\s*+=\s*+["']?([^\s"';]+)""")
FLOWED = re.compile(r'format\s*+=\s*+"?flowed')
DELETE_SPACE = re.compile(r'delsp\s*+=\s*+"?yes')
HTML_START = re.compile(r"\s*+<(?:!doctype html|html)", re.I)
PLAIN_ENCODINGS = ("", "7bit", "8bit", "binary", "quoted-printable")


class Mail(Struct, frozen=True):
    """A mail taken apart: headers, first text and HTML parts, and the mails attached to it.

    `headers` has the first value of each lower-case name, unfolded but not decoded.
    """

    headers: Mapping[str, str]
    text: str = ""
    html: str | None = None
    enclosed: tuple["Mail", ...] = ()

    def header(self, name: str) -> str:
        """The decoded value of a header, or ""."""
        return header_text(self.headers.get(name, ""))


def header_text(value: str) -> str:
    """A header's value, decoded."""
    return decode_words(value[:MAX_HEADER_VALUE])


def read_mail(raw: bytes) -> Mail:
    """Take apart a mail or a header-less extract."""
    head, body = split_head(raw)
    if not head:
        text = to_text(body)
        if HTML_START.match(text):
            return Mail({}, html=restore_links(text, is_html=True))
        return Mail(*split_extract(restore_links(text)))
    headers = header_map(head)
    return read_plain(headers, body) or read_mime(head, body)


def split_head(raw: bytes) -> tuple[bytes, bytes]:
    """The header lines, which an extract lacks, and the body."""
    if raw.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raw = raw.decode("utf-16", "replace").encode()
    raw = raw.removeprefix(codecs.BOM_UTF8).lstrip()
    if b"\r" in raw:
        raw = raw.replace(b"\r\n", b"\n")
    if raw.startswith(b"From "):
        raw = raw.partition(b"\n")[2]
    if raw.startswith(b"Subject:\n"):
        head, gap, body = raw.partition(b"\n\n")
        raw = VALUE_BELOW.sub(rb"\1 ", head) + gap + body
    end = END_OF_HEADERS.search(raw, 0, 2 * MAX_HEADER_BYTES)
    head = raw[: end.end() if end else 2 * MAX_HEADER_BYTES] if HEADER_LINE.match(raw) else b""
    if b"\nSubject:" not in head and not USUAL_HEADER.search(head):
        return b"", raw
    if len(head) > MAX_HEADER_BYTES:
        raise BrokenMail(f"Its headers are longer than {MAX_HEADER_BYTES // 1024} KB.")
    return head, raw[len(head) :].removeprefix(b"\n")


def header_lines(head: bytes) -> list[str]:
    """The headers, unfolded to one line each."""
    return to_text(head).replace("\n\t", " ").replace("\n ", " ").split("\n")


def header_map(head: bytes) -> dict[str, str]:
    """The first value of each header, by its lower-case name."""
    rows = map(str.partition, reversed(header_lines(head)), repeat(":"))
    return {name.lower(): value.strip() for name, _, value in rows}


def read_plain(headers: Mapping[str, str], body: bytes) -> Mail | None:
    """A mail of one plain part, or None. Nearly all bugmail is, and `email` is far slower."""
    content_type = headers.get("content-type", "text/plain").lower()
    encoding = headers.get("content-transfer-encoding", "").lower()
    if not content_type.startswith("text/plain") or encoding not in PLAIN_ENCODINGS:
        return None
    data = binascii.a2b_qp(body) if encoding == "quoted-printable" else body
    return Mail(headers, _part_text(data, content_type))


def read_mime(head: bytes, body: bytes) -> Mail:
    """Any mail, read by `email`. The first text part counts: a second is a list's footer."""
    outer, *enclosed = read_parts(head + b"\n" + body)
    mails = [
        Mail(
            header_map(parts.head),
            _part_text(*parts.text) if parts.text else "",
            _part_text(*parts.html) if parts.html else None,
        )
        for parts in (outer, *enclosed)
    ]
    return Mail(header_map(head), mails[0].text, mails[0].html, tuple(mails[1:]))


def _part_text(data: bytes, content_type: str) -> str:
    charset = CHARSET.search(content_type)
    text = to_text(data, charset[1] if charset else None)
    if "flowed" in content_type and FLOWED.search(content_type):
        text = unflow(text, delete_space=bool(DELETE_SPACE.search(content_type)))
    return restore_links(text, is_html=content_type.startswith("text/html"))
