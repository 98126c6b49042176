"""What a mail's headers say of it: its subject, who acted, when, and whether it is bugmail."""

import re
from datetime import datetime
from functools import lru_cache

from msgspec import Struct

from bugarchive.bugmail.addresses import is_address, read_identity, undisguise
from bugarchive.bugmail.dates import mail_date
from bugarchive.bugmail.mail import Mail
from bugarchive.bugmail.notification import NotBugmail, Person

LIST_TAGS = r"(?:\[[^\[\]]{1,60}+\]\s*+){0,3}?"
# The word "Bug" is a site's setting. GCC's components have spaces, brackets and slashes.
BUG_TAG = re.compile(
    LIST_TAGS
    + r"\[(?:Bug|Issue|Ticket|Defect|PR)\ (?:(?P<component>[^\[\]]{1,80})/)?(?P<number>[0-9]+)\]",
    re.IGNORECASE,
)
REPLY = re.compile(LIST_TAGS + r"(?:re|aw|sv|antw|odp|r|回复|答复)(?:\[\d+\])?\ ?[:：]", re.I)
FORWARD = re.compile(LIST_TAGS + r"\[?(?:fwd?|wg|tr|rv)\ ?:", re.I)


class Subject(Struct, frozen=True):
    """A subject line such as `[list] [Bug c++/4242] New: summary`, taken apart.

    `summary` still has the `New: ` of a new bug, since a summary may begin so too.
    """

    digits: str | None = None
    component: str | None = None
    summary: str = ""


@lru_cache(maxsize=256)
def read_subject(line: str) -> Subject:
    """The parts of a subject line, which are empty if it has no `[Bug N]` tag."""
    tag = BUG_TAG.match(line)
    return Subject(tag["number"], tag["component"], line[tag.end() :].strip()) if tag else Subject()


def is_reply(line: str) -> bool:
    """Whether a subject line begins with `Re:`, in any mailer's language."""
    return REPLY.match(line) is not None


def is_forward(line: str) -> bool:
    """Whether a subject line begins with `Fwd:`, in any mailer's language."""
    return FORWARD.match(line) is not None


EVENT_TYPES = frozenset({"new", "changed", "newchanged", "dep_changed"})
FLAG_REQUEST = "A flag request, which reports no change to the bug."
WHINE = "A reminder from Bugzilla that lists bugs and reports no change to them."
ACCOUNT_MAIL = "Mail from Bugzilla about an account, not about a bug."
SECURE_MAIL = "Secure mail: Bugzilla withheld or encrypted what happened to the bug."
LOOKALIKE = (
    "Not a notification: it names a bug, but lacks Bugzilla's link to it on a line of its own, "
    "or the comment, fields or changes that follow the link."
)
REPLY_MAIL = "A person's reply, not a notification from Bugzilla."
OTHER_MAIL = "Not a notification from Bugzilla or GNATS."
OTHER_TYPES = {"request": FLAG_REQUEST, "whine": WHINE, "admin": ACCOUNT_MAIL}
# Archives drop the X-Bugzilla-Type header, and old versions never sent it.
OTHER_SUBJECTS = (
    (re.compile(r".{1,100} (?:requested|granted|denied|cancell?ed): \[\w+ "), FLAG_REQUEST),
    (re.compile(LIST_TAGS + r"Your \w+ bug ?list needs attention"), WHINE),
    (re.compile(LIST_TAGS + r"\[?Bugzilla\b.{0,80}(?i:account|password|email)"), ACCOUNT_MAIL),
    (re.compile(LIST_TAGS + r"\[Bugzilla\] "), WHINE),
)
SECURE_SUMMARY = re.compile(r"(?:New: )?\(Secure \w+ \d+")
MESSAGE_ID = re.compile(r"<([^<>\s]{1,900}+)>")
# Pipermail writes `robot at example.org (Display Name)`.
PIPERMAIL_SENDER = re.compile(r"\S++(?: at \S++)? \((.*)\)")


class Envelope(Struct, frozen=True):
    """What the headers tell of a mail. `is_event`: Bugzilla says that it reports on a bug."""

    subject: Subject
    is_event: bool
    is_from_robot: bool = True
    actor: Person | None = None
    date: datetime | None = None

    def is_about(self, digits: str) -> bool:
        """Whether the subject names this bug, or none."""
        return self.subject.digits in (None, digits)


def read_envelope(mail: Mail) -> Envelope:
    """The envelope of a mail. Raises NotBugmail if the headers show mail of another kind."""
    subject = bugmail_subject(mail)
    is_event = mail.headers.get("x-bugzilla-type") in EVENT_TYPES
    is_from_robot = (
        is_event
        or "x-bugzilla-reason" in mail.headers
        or "bugzilla" in mail.headers.get("from", "").lower()
        or mail.headers.get("message-id", "").startswith("<bug-")
    )
    actor = _actor(mail.header("x-bugzilla-who"), mail.header("from"))
    return Envelope(subject, is_event, is_from_robot, actor, mail_date(mail.headers))


def bugmail_subject(mail: Mail) -> Subject:
    """The subject, unless the headers show mail of another kind."""
    line = mail.header("subject")
    subject = read_subject(line)
    if reason := OTHER_TYPES.get(mail.headers.get("x-bugzilla-type", "")):
        raise NotBugmail(reason)
    if SECURE_SUMMARY.match(subject.summary):
        raise NotBugmail(SECURE_MAIL)
    if subject.digits is None:
        if is_reply(line):
            raise NotBugmail(REPLY_MAIL)
        for pattern, reason in OTHER_SUBJECTS:
            if pattern.match(line):
                raise NotBugmail(reason)
    return subject


def message_id(value: str) -> str | None:
    """The value of a Message-ID header without its angle brackets."""
    match = MESSAGE_ID.search(value)
    return match[1] if match else "".join(value.split())[:900] or None


@lru_cache(maxsize=2048)
def _actor(login: str, sender: str) -> Person | None:
    if login:
        return Person(undisguise(login))
    # GCC's robot has the actor's disguised login as its display name.
    if pipermail := PIPERMAIL_SENDER.fullmatch(sender):
        name = pipermail[1]
    elif sender.endswith(">"):
        name = read_identity(sender).name
    else:
        name = "" if "@" in sender else sender
    name = name.partition(" via ")[0].strip("\"' ")
    return Person(undisguise(name)) if is_address(name) and "bugzilla" not in name else None
