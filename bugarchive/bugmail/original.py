"""Any mail as it was sent, for showing to people. Nothing here raises."""

from dataclasses import dataclass
from datetime import datetime

from bugarchive.bugmail.dates import mail_date
from bugarchive.bugmail.decoding import decode_words, printable, to_text
from bugarchive.bugmail.envelope import message_id
from bugarchive.bugmail.extract import split_extract
from bugarchive.bugmail.gateways import restore_links
from bugarchive.bugmail.mail import (
    MAX_HEADER_BYTES,
    Mail,
    header_lines,
    header_map,
    read_mail,
    split_head,
)
from bugarchive.bugmail.multipart import attached_files
from bugarchive.bugmail.notification import BrokenMail


@dataclass(frozen=True, slots=True)
class MailSummary:
    """The headers by which a mail is listed. public-inbox gives some mail a second Message-ID."""

    subject: str
    sender: str
    date: datetime | None
    message_ids: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Original:
    """A mail as it was sent, decoded for reading. An extract has no headers, only `text`.

    `attachments` names each file with its type: "t.c (text/x-csrc)".
    """

    headers: tuple[tuple[str, str], ...]
    text: str
    html: str | None
    attachments: tuple[str, ...] = ()


def read_headers(raw: bytes) -> MailSummary:
    """The subject, sender, date and Message-IDs of a mail or an extract."""
    head, body = _split(raw)
    mail = Mail(header_map(head) if head else split_extract(to_text(body[:4000]))[0])
    ids = (message_id(value) for name, value in _pairs(head) if name.lower() == "message-id")
    return MailSummary(
        mail.header("subject"),
        mail.header("from"),
        mail_date(mail.headers),
        tuple(dict.fromkeys(filter(None, ids))),
    )


def read_original(raw: bytes) -> Original:
    """A mail's headers and parts. One that cannot be taken apart has its whole body as `text`."""
    head, body = _split(raw)
    headers = tuple((name, decode_words(value)) for name, value in _pairs(head))
    try:
        mail = read_mail(raw)
    except BrokenMail:
        return Original(headers, to_text(body), None)
    if not head and not mail.html:
        return Original((), restore_links(to_text(body)), None)
    texts = [each.text for each in (mail, *mail.enclosed) if each.text.strip()]
    htmls = (each.html for each in (mail, *mail.enclosed) if each.html)
    return Original(headers, "\n".join(texts), next(htmls, None), _attachments(head, body))


def _attachments(head: bytes, body: bytes) -> tuple[str, ...]:
    try:
        files = attached_files(head + b"\n" + body) if head else []
    except BrokenMail:
        return ()
    named = (f"{decode_words(name) or 'no name'} ({kind})" for name, kind in files)
    return tuple(map(printable, named))


def _split(raw: bytes) -> tuple[bytes, bytes]:
    try:
        return split_head(raw)
    except BrokenMail:
        return raw[:MAX_HEADER_BYTES], raw[MAX_HEADER_BYTES:]


def _pairs(head: bytes) -> list[tuple[str, str]]:
    lines = (line.partition(":") for line in header_lines(head))
    return [(name, value.strip()) for name, colon, value in lines if colon]
