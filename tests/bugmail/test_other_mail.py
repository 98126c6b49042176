"""Forwards, mail that is not bugmail, limits, and any mail's original."""

import base64
import textwrap
from datetime import UTC, datetime

import pytest

from bugarchive.bugmail import BrokenMail, NotBugmail, identify, parse, read_headers, read_original
from bugarchive.bugmail.html import MAX_HTML_TAGS
from bugarchive.bugmail.mail import MAX_HEADER_BYTES
from bugarchive.bugmail.multipart import MAX_MIME_DEPTH, MAX_MIME_LINES, MAX_MIME_PARTS
from tests.bugmail.mails import ADA, ADA_SAYS, LINK, SIGNATURE, comment_mail, mail, multipart
from tests.support.bugzilla import table

BODY = (
    f"{LINK}\n\nAda Quill <ada@example.org> changed:\n\n{table([('Status', 'NEW', 'WAITING')])}"
    f"\n{ADA_SAYS}\nHot:\n  very\n\n{SIGNATURE}"
)
BUGMAIL = mail(BODY)
FROM_CY = {"From": "Cy <cy@example.org>", "Date": "Fri, 20 Mar 2026 12:00:00 +0000"}
FORWARD = FROM_CY | {"Subject": "Fwd: [Bug c++/4242] Widget melts"}
INLINE = f"Look.\n\n-------- Forwarded Message --------\n{BUGMAIL.decode()}"


@pytest.mark.parametrize(
    "raw",
    [
        multipart(("text/plain", "Look."), ("message/rfc822", BUGMAIL.decode()), **FORWARD),
        mail(INLINE, **FORWARD),
        mail(INLINE + "\n-- \nCy\n", **FROM_CY, Subject="Have you seen this?"),
        mail(INLINE.replace("Forwarded", "Original"), **FORWARD),
        mail(INLINE.replace("Widget melts", "Widget\nmelts"), **FORWARD),
        mail(
            INLINE.replace("\n ", "\n  ").replace("changed:", "\nchanged:"),
            Content_Type="text/plain; format=flowed",
            **FORWARD,
        ),
        mail(
            "Begin forwarded message:\n\n" + textwrap.indent(BUGMAIL.decode(), "> ", bool),
            **FORWARD,
        ),
        multipart(("text/plain", BODY), ("text/plain", "A list's footer")),
        mail(base64.encodebytes(BODY.encode()).decode(), Content_Transfer_Encoding="BASE64"),
        b"From cy@example.org  Mon Mar 16 09:00:00 2026\n" + BUGMAIL.replace(b"\n", b"\r\n"),
    ],
)
def test_wrapping_changes_nothing(raw):
    assert parse(raw) == parse(BUGMAIL)
    assert identify(raw) == parse(BUGMAIL).bug


@pytest.mark.parametrize(
    "body", [BODY, INLINE.replace("16 Mar 2026 09:00:00 +0000", "Mar 16, 2026 at 9:00 AM")]
)
def test_forward_never_lends_its_date(body):
    notification = parse(mail(body, **FORWARD))
    assert (notification.date, notification.who) == (None, ADA)
    assert notification.state["summary"] == "Widget melts"


@pytest.mark.parametrize(
    ("raw", "reason"),
    [
        (mail(BODY, X_Bugzilla_Type="request"), "flag request"),
        (mail(BODY, Subject="review granted: [Bug 4242] Melts : [Attachment 5] Fix"), "flag"),
        (mail(LINK, Subject="Your Bugzilla bug list needs attention."), "reminder"),
        (mail(LINK, Subject="[Bugzilla] Open bugs"), "reminder"),
        (mail("Hello", Subject="Bugzilla Change Password Request"), "account"),
        (mail(LINK, Subject="[Bug 4242] (Secure bug 4242 in A :: B)"), "Secure"),
        (mail(LINK, X_Bugzilla_Type="changed", X_Bugzilla_Secure_Email="Yes"), "Secure"),
        (mail(BODY, Subject="Re: [Bug c++/4242] Widget melts"), "reply"),
        (mail(INLINE, Subject="[list] AW: [Bug c++/4242] Widget melts"), "reply"),
        (f"Re: [Bug c++/4242] Widget melts\n\n{BODY}".encode(), "reply"),
        (mail(textwrap.indent(BODY, "> "), **FROM_CY), "Not a notification"),
        (mail(f"{LINK}\n\nWho will fix it?", **FROM_CY), "Not a notification"),
        (mail(f"Who will fix it?\n-- \n{LINK}", **FROM_CY), "Not a notification"),
        (mail(BODY, **FROM_CY, Subject="Pasted for you"), "Not a notification"),
        (multipart(("message/rfc822", BUGMAIL.decode()), kind="report", **FROM_CY), "delivery"),
        (multipart(*[("message/rfc822", BUGMAIL.decode())] * 2, **FORWARD), "Several mails"),
        (b"A shopping list\n", "Not a notification"),
    ],
)
@pytest.mark.parametrize("read", [parse, identify])
def test_not_bugmail(read, raw, reason):
    with pytest.raises(NotBugmail, match=reason):
        read(raw)


def nested(depth):
    raw = BUGMAIL
    for level in range(depth):
        raw = mail(
            f"--{level}\n{raw.decode()}\n--{level}--\n",
            Content_Type=f"multipart/mixed; boundary={level}",
        )
    return raw


BROKEN = {
    "nested more": nested(MAX_MIME_DEPTH + 1),
    "MIME parts": multipart(*[("text/plain", BODY)] * (MAX_MIME_PARTS + 1)),
    "lines": multipart(("text/plain", "\n" * MAX_MIME_LINES)),
    "headers are longer": mail(BODY, X_Padding="x" * MAX_HEADER_BYTES),
    "tags": mail(LINK + "<b>" * (MAX_HTML_TAGS + 1), Content_Type="text/html"),
    "cannot be found": mail(BODY, Content_Type="multipart/mixed"),
    "no link": mail("Cut off", X_Bugzilla_Type="changed"),
    "forwarded more": mail(BODY, Subject="Fwd: " * 5),
    "empty": b"\n",
}


@pytest.mark.parametrize("reason", BROKEN)
def test_broken_mail_is_refused_but_can_be_shown(reason):
    raw = BROKEN[reason]
    with pytest.raises(BrokenMail, match=reason):
        parse(raw)
    assert read_headers(raw).subject == dict(read_original(raw).headers).get("Subject", "")


def test_mail_at_the_limits_is_read():
    assert parse(nested(MAX_MIME_DEPTH)) == parse(BUGMAIL)
    assert parse(multipart(*[("text/plain", BODY)] * MAX_MIME_PARTS)) == parse(BUGMAIL)


def test_control_characters_are_dropped():
    notification = parse(comment_mail("a\0b\x1b\tc", Subject="[Bug c/4242] =?utf-8?q?x=00=0Ay?="))
    assert (notification.comments[0].text, notification.state["summary"]) == ("ab\tc", "x y")


def test_read_headers():
    raw = b"Message-ID: <one@x>\n" + mail("", Subject="=?utf-8?q?Th=C3=A9?=", Message_Id="<two@x>")
    summary = read_headers(raw)
    assert (summary.subject, summary.message_ids) == ("Thé", ("one@x", "two@x"))
    assert summary.date == datetime(2026, 3, 16, 9, tzinfo=UTC)
    extract = read_headers(f"[Bug c/4242] Melts\n\n[ada at example dot org]\n\n{LINK}".encode())
    assert (extract.subject, extract.sender) == ("[Bug c/4242] Melts", "ada at example dot org")


def test_read_original():
    parts = ("text/plain", BODY), ("text/html", "<p>Hot")
    original = read_original(multipart(*parts, Subject="=?utf-8?q?Th=C3=A9?="))
    assert (original.text, original.html) == (BODY, "<p>Hot")
    assert original.headers[1] == ("Subject", "Thé")
    extract = f"[Bug c/4242] Melts\n\n{BODY}"
    assert read_original(extract.encode()).text == extract


def test_text_as_thunderbird_and_outlook_save_it():
    body = "\nhttps://gcc.gnu.org/bugzilla/show_bug.cgi?id=7\n\n--- Comment #1 from Ada ---\nHot.\n"
    thunderbird = parse(f"Subject:\n[Bug c/7] Melts\nDate:\n2025-03-04 12:00\n{body}".encode())
    sent = "Sent:\tTuesday, March 4, 2025 12:00 PM"
    outlook = parse(f"From:\tAda\n{sent}\nSubject:\t[Bug c/7] Melts\n{body}".encode())
    for saved in (thunderbird, outlook):
        assert (saved.state["summary"], f"{saved.date:%F %R}") == ("Melts", "2025-03-04 12:00")
