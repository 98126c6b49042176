"""A list digest: the one mail in which Mailman or ezmlm sends many, as MIME parts or as text."""

import re
from collections.abc import Iterator
from itertools import pairwise

from bugarchive.bugmail.envelope import is_reply, read_subject
from bugarchive.bugmail.mail import Mail, header_map, read_mail, split_head
from bugarchive.bugmail.notification import BrokenMail

MAX_DEPTH = 3
HEAD_REACH = 64 * 1024

BOUNDARY = re.compile(r'boundary\s*+=\s*+(?:"([^"]++)"|([^\s;]++))', re.IGNORECASE)
# Gcc-bugs Digest, Vol 55, Issue 7. Mailman translates this, but not the sender's address.
DIGEST_SUBJECT = re.compile(r"\bdigest\b.{0,60}\b(?:vol|issue)\b", re.IGNORECASE)
DIGEST_SENDER = re.compile(r"-request(?:@| at )", re.IGNORECASE)
# RFC 1153: 70 hyphens end the table of contents, and 30 end each message.
SEPARATOR = re.compile(
    r"""
    ^(?: (?P<first>-{70}) | -{30} ) \ *+ \n++
    (?: Message:\ (?P<number>[0-9]{1,6}) \ *+ \n )?
    (?= (?P<head> (?: [\w-]++:.*+\n (?:[ \t]++\S.*+\n)*+ ){2,40}+ ) )
    """,
    re.VERBOSE | re.MULTILINE,
)
ENDING = re.compile(r"^-{30} *+\n++(?:Subject: .*+\n\n|_{30}|End of .{0,100}Digest)", re.MULTILINE)
# The text of a plain digest is decoded, whatever the headers that each message has kept say.
STALE_HEADER = re.compile(r"^(?:Content-[\w-]++|MIME-Version):.*+\n(?:[ \t].*+\n)*+", re.I | re.M)
SENDER_HEADER = re.compile(r"^From:", re.MULTILINE | re.IGNORECASE)


def mails_in_digest(raw: bytes) -> list[bytes]:
    """The mails in a list digest, or none if this is no digest."""
    top = raw[:HEAD_REACH]
    head = top.partition(b"\n\n")[0]
    if b"\nX-Bugzilla-Type:" in head and b"\r" not in head:  # A list's headers name its -request.
        return []
    if not (b"igest" in head or b"-request" in head or b"\nToday's Topics:" in top):
        return []
    try:
        head, body = split_head(raw)
        mail = Mail(header_map(head)) if head else read_mail(raw)
        if not _is_digest(mail, has_headers=bool(head)):
            return []
        attached = list(_attached(mail.header("content-type"), body, MAX_DEPTH))
        return attached or _written_out(read_mail(raw).text)
    except BrokenMail:  # It is stored whole, with this reason.
        return []


def _is_digest(mail: Mail, *, has_headers: bool) -> bool:
    """A person may quote a digest in a reply, or paste one into a comment."""
    subject = mail.header("subject")
    if is_reply(subject) or read_subject(subject).digits or "x-bugzilla-type" in mail.headers:
        return False
    if not has_headers:
        return "show_bug.cgi" not in mail.text.partition("Today's Topics:")[0]
    return bool(
        mail.header("content-type").lower().startswith("multipart/digest")
        or DIGEST_SUBJECT.search(subject)
        or DIGEST_SENDER.search(mail.header("from"))
    )


def _attached(content_type: str, body: bytes, depth: int) -> Iterator[bytes]:
    """Cut by hand: `email` cannot give a part's own bytes, by which a message is known."""
    boundary = BOUNDARY.search(content_type)
    if not (depth and boundary and content_type.lower().startswith("multipart/")):
        return
    if content_type.lower().startswith("multipart/report"):
        return
    usual = "message/rfc822" if content_type.lower().startswith("multipart/digest") else ""
    delimiter = rb"\n--%s(?:--)?[ \t]*+(?=\n|\Z)" % re.escape((boundary[1] or boundary[2]).encode())
    for part in re.split(delimiter, b"\n" + body)[1:]:
        head, _, content = part.partition(b"\n\n")
        kind = header_map(head).get("content-type", usual)
        if not kind.lower().startswith("message/rfc822"):
            yield from _attached(kind, content, depth - 1)
        elif split_head(content)[0]:
            yield content


def _written_out(text: str) -> list[bytes]:
    starts: list[re.Match[str]] = []
    for found in SEPARATOR.finditer(text):
        # A comment may hold such lines too, but hardly with the next number.
        is_numbered = (starts[0] if starts else found)["number"]
        is_next = not is_numbered or found["number"] == str(len(starts) + 1)
        if is_next and bool(found["first"]) != bool(starts) and SENDER_HEADER.search(found["head"]):
            starts.append(found)
    if not starts:
        return []
    ending = ENDING.search(text, starts[-1].end())
    edges = [start.start() for start in starts] + [ending.start() if ending else len(text)]
    mails = []
    for start, (_, end) in zip(starts, pairwise(edges), strict=True):
        head, body = STALE_HEADER.sub("", start["head"]), text[start.end("head") : end]
        mails.append(f"{head}Content-Type: text/plain; charset=utf-8\n{body}".encode())
    return mails
