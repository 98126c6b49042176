"""From a mail's bytes to the notification in it."""

import re
from dataclasses import replace
from functools import lru_cache

from bugarchive.bugmail.envelope import (
    EVENT_TYPES,
    LOOKALIKE,
    OTHER_MAIL,
    SECURE_MAIL,
    Envelope,
    bugmail_subject,
    is_forward,
    message_id,
    read_envelope,
    read_subject,
)
from bugarchive.bugmail.fields import HEADERS, field_value
from bugarchive.bugmail.flattened import read_flattened
from bugarchive.bugmail.forwards import forwarded_mail
from bugarchive.bugmail.gnats import read_gnats
from bugarchive.bugmail.layouts import opening_link, read_text
from bugarchive.bugmail.links import BASE_URL, BugLink, make_link
from bugarchive.bugmail.mail import Mail, header_map, header_text, read_mail, read_plain, split_head
from bugarchive.bugmail.notification import (
    Body,
    BrokenMail,
    BugRef,
    Change,
    Field,
    NotBugmail,
    Notification,
    Person,
)

SUMMARY = Field.SUMMARY.value
COMPONENT = Field.COMPONENT.value
MAX_FORWARDS = 3
GLANCE_BYTES = 200
DECIDING_HEADERS = re.compile(
    rb"\n((?i:subject|content-t(?:ype|ransfer-encoding)|x-bugzilla-(?:type|secure-email))"
    rb":.*+(?:\n[ \t].*+)*+)"
)


def parse(raw: bytes) -> Notification:
    """Read one mail or text extract. Raises NotBugmail or BrokenMail, with the reason."""
    mail = read_mail(raw)
    for _ in range(MAX_FORWARDS + 1):
        if notification := _read_notification(mail):
            return notification
        inner = forwarded_mail(mail)
        if inner is None:
            raise _refusal(mail)
        mail = inner
    raise BrokenMail(f"It was forwarded more than {MAX_FORWARDS} times.")


def identify(raw: bytes) -> BugRef:
    """The same as `parse(raw).bug`, but ordinary mail is read only as far as its first line."""
    head, body = split_head(raw)
    headers = header_map(b"\n".join(DECIDING_HEADERS.findall(b"\n" + head)))
    if headers.get("x-bugzilla-type") in EVENT_TYPES and "x-bugzilla-secure-email" not in headers:
        mail = read_plain(headers, body[: body.find(b"\n", 0, GLANCE_BYTES) + 1])
        if (
            mail
            and mail.text.endswith("\n")
            and "flowed" not in mail.header("content-type").lower()
        ):
            envelope = Envelope(bugmail_subject(mail), is_event=True)
            if envelope.subject.digits and (link := opening_link(mail.text, envelope)):
                return make_link(link, link["number"]).bug
    return parse(raw).bug


def _read_notification(mail: Mail) -> Notification | None:
    if "x-bugzilla-type" not in mail.headers and (report := read_gnats(mail)):
        return report
    envelope = read_envelope(mail)
    # Under a subject of their own, people may paste bugmail. An extract may have any title.
    is_personal = "date" in mail.headers and not envelope.is_from_robot
    if envelope.subject.digits is None and (is_personal or is_forward(mail.header("subject"))):
        return None
    found = _read_body(mail, envelope)
    if "x-bugzilla-secure-email" in mail.headers and (not found or found[1].is_empty):
        raise NotBugmail(SECURE_MAIL)
    return _assemble(mail, envelope, *found) if found else None


def _read_body(mail: Mail, envelope: Envelope) -> tuple[BugLink, Body] | None:
    site = mail.headers.get("x-bugzilla-url", "")
    # Any link in flattened HTML is part of a comment, so it must not be read as text mail.
    flattened = read_flattened(mail.text)
    found = None if flattened else read_text(mail.text, envelope, mail.headers.get("list-id", ""))
    if found:
        return found
    if mail.html and "show_bug.cgi" in mail.html:
        # Beautiful Soup takes long to import, and most archives never need it.
        from bugarchive.bugmail.html import read_html

        found = read_html(mail.html, envelope, site)
    if not found and flattened:
        found = make_link(BASE_URL.match(site), flattened[0]), flattened[1]
    return found if found and envelope.is_about(str(found[0].bug.number)) else None


def _refusal(mail: Mail) -> NotBugmail | BrokenMail:
    if mail.headers.get("x-bugzilla-type") in EVENT_TYPES:
        return BrokenMail("Its headers are Bugzilla's, but its text has no link to the bug.")
    if not mail.headers and not mail.html and not mail.text.strip():
        return BrokenMail("It is empty.")
    if "show_bug.cgi" in mail.text[:GLANCE_BYTES] or read_subject(mail.header("subject")).digits:
        return NotBugmail(LOOKALIKE)
    return NotBugmail(OTHER_MAIL)


def _assemble(mail: Mail, envelope: Envelope, link: BugLink, body: Body) -> Notification:
    is_new = body.fields is not None or mail.headers.get("x-bugzilla-type") == "new"
    state = _state(mail, envelope, body.fields or {}, is_new)
    who = _who(envelope.actor, body, state)
    return Notification(
        bug=link.bug,
        tracker_url=link.tracker_url,
        is_new=is_new,
        date=envelope.date or max((each.date for each in body.comments if each.date), default=None),
        message_id=message_id(mail.headers.get("message-id", "")),
        who=who,
        state=state,
        changes=tuple([_corrected(change, state, who) for change in body.changes]),
        comments=tuple(body.comments),
        dependency_notices=tuple(body.notices),
    )


def _state(mail: Mail, envelope: Envelope, block: dict[str, str], is_new: bool) -> dict[str, str]:
    """Headers are never wrapped, so they correct the field block."""
    state = dict(block)
    if envelope.subject.component:
        state[COMPONENT] = envelope.subject.component
    for field, value in _header_state(*map(mail.headers.get, HEADERS)):
        if value or field not in block:
            state[field] = value
    if summary := _summary(envelope.subject.summary, block.get(SUMMARY, ""), is_new):
        state[SUMMARY] = summary
    return state


@lru_cache(maxsize=16)
def _header_state(*values: str | None) -> tuple[tuple[str, str], ...]:
    """From the value of each of HEADERS. A bug's mail is read together, and mostly repeats them."""
    return tuple(
        [
            (field, field_value(field, header_text(value)))
            for field, value in zip(HEADERS.values(), values, strict=True)
            if value is not None
        ]
    )


def _summary(in_subject: str, in_block: str, is_new: bool) -> str:
    if not (is_new or in_block):
        return in_subject
    # A recipient can switch `New: ` off, and a summary may begin with it.
    if is_new and _letters(in_subject) != _letters(in_block):
        in_subject = in_subject.removeprefix("New:").lstrip()
    letters, block_letters = _letters(in_subject), _letters(in_block)
    was_shortened = len(letters) < len(block_letters) and block_letters.startswith(letters[:-3])
    return in_block if was_shortened else in_subject


def _corrected(change: Change, state: dict[str, str], who: Person | None) -> Change:
    """Rejoining a cell has to guess at spaces, where the subject and headers know."""
    known = state.get(change.field, change.added)
    if known != change.added and _letters(known) == _letters(change.added):
        change = replace(change, added=known)
    return change if change.who else Change(change.field, change.removed, change.added, who)


def _who(actor: Person | None, body: Body, state: dict[str, str]) -> Person | None:
    """The actor, named if the body has the name. Without one, the last person in the body."""
    people = [change.who for change in body.changes] + [each.author for each in body.comments]
    for person in reversed(people):
        if person and (actor is None or (person.address == actor.address and person.name)):
            return person
    reporter = state.get(Field.REPORTER)
    return actor or (Person(reporter) if reporter else None)


def _letters(text: str) -> str:
    return "".join(text.split())
