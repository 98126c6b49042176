"""Bugmail that a person has passed on, attached or inline."""

import re

from bugarchive.bugmail.envelope import is_forward, is_reply
from bugarchive.bugmail.mail import Mail
from bugarchive.bugmail.notification import NotBugmail

MARKER = re.compile(
    r"""
    ^(?P<quote>>\ ?)?\ *+
    (?: -{2,30}+\ ?(?:Forwarded\ message|Begin\ forwarded|Weitergeleitete\ Nachricht).*+
      | Begin\ forwarded\ message: \ *+
      | (?P<unclear> -{2,30}+\ ?Original\ message.*+ | _{20,}+ ) )     # replies have these too
    \n (?:>?\ *+\n){0,3}+
    (?=>?\ *+\*?[\w-]{2,30}+:)
    """,
    re.VERBOSE | re.MULTILINE | re.IGNORECASE,
)
HEADER = re.compile(r"\*?([A-Za-z-]{2,30}):\*?(?:\s++|$)(.*)")
END_MARKER = re.compile(r"\n-{2,30}+ ?End (?:of )?forwarded message", re.IGNORECASE)
QUOTED_LINES = re.compile(r"(?:>.*+\n?)*+")
QUOTE_MARK = re.compile(r"^> ?", re.MULTILINE)
# Mail programs show the date in the forwarder's own time, often without saying which.
ZONED_DATE = re.compile(r"\d:\d\d (?:[+-]\d{4}|UTC|GMT)(?: \(\w+\))?$")
MAX_HEADER_LINES = 100


def forwarded_mail(mail: Mail) -> Mail | None:
    """The mail inside `mail`, with only its own headers."""
    subject = mail.header("subject")
    if mail.headers.get("content-type", "").lower().startswith("multipart/report"):
        raise NotBugmail("A report on the delivery of another mail.")
    if is_reply(subject):
        return None
    if len(mail.enclosed) > 1:
        raise NotBugmail("Several mails attached to one. Save each as a file and ingest those.")
    if mail.enclosed:
        return mail.enclosed[0]
    marker = MARKER.search(mail.text)
    if marker and (is_forward(subject) or not marker["unclear"]):
        return _read_inline(mail.text[marker.end() :])
    if is_forward(subject):
        return Mail({"subject": subject.partition(":")[2].strip()}, mail.text, mail.html)
    return None


def _read_inline(text: str) -> Mail:
    if text.startswith(">") and (quoted := QUOTED_LINES.match(text)):
        text = QUOTE_MARK.sub("", quoted[0])
    if end := END_MARKER.search(text):
        text = text[: end.start()]
    head, _, body = text.partition("\n\n")
    headers: dict[str, str] = {}
    name = ""
    for line in head.split("\n")[:MAX_HEADER_LINES]:
        if header := HEADER.match(line):
            name = header[1].lower()
            headers[name] = header[2].strip()
        elif name:
            headers[name] += " " + line.strip()
    if not ZONED_DATE.search(headers.get("date", "")):
        headers.pop("date", None)
    return Mail(headers, body)
