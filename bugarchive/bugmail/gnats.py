"""Mail from GNATS, GCC's tracker until May 2003, in Bugzilla's terms."""

import re

from bugarchive.bugmail.addresses import read_identity
from bugarchive.bugmail.comments import make_comment
from bugarchive.bugmail.dates import mail_date
from bugarchive.bugmail.envelope import LIST_TAGS, message_id
from bugarchive.bugmail.links import BASE_URL, make_link
from bugarchive.bugmail.mail import Mail
from bugarchive.bugmail.notification import (
    GCC_TRACKER,
    BugRef,
    Change,
    Comment,
    Field,
    Notification,
    Person,
)

SUBJECT = re.compile(
    LIST_TAGS + r"(?:Re: *+)?(?P<category>[\w+.-]{1,40}+)/(?P<number>[0-9]++)(?::(?P<summary>.*)|$)"
)
REPORT_START = re.compile(r"\s*+>Number:[ \t]*+([0-9]+)")
REPORT_FIELD = re.compile(
    r"""^>(Number|Category|Synopsis|Confidential|Severity|Priority|Responsible|State|Quarter
    |Keywords|Date-Required|Class|Submitter-Id|Arrival-Date|Closed-Date|Last-Modified|Originator
    |Release|Organization|Environment|Description|How-To-Repeat|Fix|Release-Note|Audit-Trail
    |Unformatted):""",
    re.VERBOSE | re.MULTILINE,
)
CHANGE_START = re.compile(
    r"\s*+(?:Old Synopsis: *+(?P<old>.*+)\s*+New )?Synopsis: *+(?P<summary>.*+)\s*+"
    r"(?=\w+-Changed-From-To:|http|\Z)"
)
CHANGE = re.compile(
    r"""
    ^(?P<field>\w++)-Changed-From-To:\ *+ (?P<values>.*+) \n     # open->analyzed
    \w++-Changed-By:\ *+ (?P<by>.*+) \n
    \w++-Changed-When: .*+ \n
    \w++-Changed-Why:
    """,
    re.VERBOSE | re.MULTILINE,
)
REPLY_START = re.compile(
    r"\s*+The following reply was made to PR \S++ it has been noted by GNATS\.\s*+(?:.++\n)*+"
)
GNATSWEB = re.compile(rf"^{BASE_URL.pattern}(?:gnatsweb\.pl|query-pr\.cgi)\?", re.MULTILINE)
GCC_LIST = re.compile(r"\bgcc-(?:gnats|prs|bugs)(?:@| at |\.)gcc\.gnu\.org\b(?![.-])", re.I)
LIST_HEADERS = ("to", "cc", "from", "reply-to", "resent-to", "resent-cc", "list-id", "list-post")

FIELDS = {
    "Category": Field.COMPONENT,
    "Synopsis": Field.SUMMARY,
    "Severity": Field.SEVERITY,
    "Priority": Field.PRIORITY,
    "Responsible": Field.ASSIGNEE,
    "State": Field.STATUS,
    "Class": Field.KEYWORDS,
}
# GNATS has no resolution: a closed report does not say whether it was fixed.
VALUES = {
    "State": {
        "open": "UNCONFIRMED",
        "analyzed": "NEW",
        "feedback": "WAITING",
        "suspended": "SUSPENDED",
        "closed": "RESOLVED",
    },
    "Priority": {"high": "P1", "medium": "P3", "low": "P5"},
    "Severity": {"serious": "normal", "non-critical": "minor"},
    "Responsible": {"unassigned": "", "nobody": ""},
    "Class": {
        "ice-on-legal-code": "ice-on-valid-code",
        "ice-on-illegal-code": "ice-on-invalid-code",
        "rejects-legal": "rejects-valid",
        "accepts-illegal": "accepts-invalid",
        "pessimizes-code": "missed-optimization",
        "doc-bug": "documentation",
    }
    | dict.fromkeys(("sw-bug", "change-request", "support", "duplicate", "mistaken"), ""),
}
DESCRIPTION_PARTS = ("Release", "Environment", "How-To-Repeat", "Fix", "Unformatted")
VERSION = re.compile(r"\b\d{1,2}\.\d{1,2}(?:\.\d{1,2})?\b")


def read_gnats(mail: Mail) -> Notification | None:
    """None unless GNATS wrote the mail. People's replies have the same subject."""
    subject = SUBJECT.match(mail.header("subject"))
    if not subject:
        return None
    # Only a change ends with a link of GNATS's own. The reasons given for it are indented.
    site = GNATSWEB.search(mail.text) if CHANGE_START.match(mail.text) else None
    text = mail.text[: site.start()] if site else mail.text
    sender = read_identity(_sender(mail))
    bug = make_link(site, subject["number"]).bug
    tracker = bug.tracker or _tracker_of_list(mail)
    state = {Field.COMPONENT.value: subject["category"]}
    if summary := (subject["summary"] or "").strip():
        state[Field.SUMMARY.value] = summary
    changes: list[Change] = []
    report = REPORT_START.match(text)
    is_new = report is not None and report[1] == subject["number"]
    if is_new:
        comments = _read_report(text, state, sender, tracker)
    elif start := CHANGE_START.match(text):
        changes, comments = _read_changes(text, start, state, tracker)
    elif start := REPLY_START.match(text):
        comments = [make_comment(None, sender, _unindent(text[start.end() :], 1))]
    else:
        return None
    return Notification(
        bug=BugRef(tracker, bug.number),
        is_new=is_new,
        date=mail_date(mail.headers),
        message_id=message_id(mail.headers.get("message-id", "")),
        who=(changes[-1].who if changes else None) or sender,
        state=state,
        changes=tuple(changes),
        comments=tuple(comments),
    )


def _sender(mail: Mail) -> str:
    """`ada@example.org (Ada Quill)` was usual then."""
    sender = mail.header("from")
    address, bracket, name = sender.partition(" (")
    return f"{name[:-1]} <{address}>" if bracket and name.endswith(")") else sender


def _tracker_of_list(mail: Mail) -> str | None:
    shows_gcc = any(GCC_LIST.search(mail.header(name)) for name in LIST_HEADERS)
    return GCC_TRACKER if shows_gcc else None


def _read_report(
    text: str, state: dict[str, str], sender: Person, tracker: str | None
) -> list[Comment]:
    _, *pieces = REPORT_FIELD.split(text)
    form: dict[str, str] = {}
    for name, value in zip(pieces[::2], pieces[1::2], strict=True):
        form.setdefault(name, value)
    for name in FIELDS.keys() & form.keys():
        state[FIELDS[name].value] = _value(name, form[name], tracker)
    if form.get("Class", "").strip() == "change-request":
        state[Field.SEVERITY.value] = "enhancement"
    if version := VERSION.search(form.get("Release", "")):
        state[Field.VERSION.value] = version[0]
    if sender.address:
        state[Field.REPORTER.value] = sender.address
    parts = [form.get("Description", "").strip("\n")]
    parts += [
        f"{name}:\n{form[name].strip()}" for name in DESCRIPTION_PARTS if form.get(name, "").strip()
    ]
    return [make_comment(0, sender, "\n\n".join(parts))]


def _read_changes(
    text: str, start: re.Match[str], state: dict[str, str], tracker: str | None
) -> tuple[list[Change], list[Comment]]:
    groups = list(CHANGE.finditer(text))
    who = Person(_login(groups[0]["by"], tracker)) if groups else None
    summary = state[Field.SUMMARY.value] = start["summary"].strip()
    changes = []
    if start["old"] is not None:
        changes.append(Change(Field.SUMMARY.value, start["old"].strip(), summary, who))
    reasons = []
    ends = [group.start() for group in groups[1:]] + [len(text)]
    for group, end in zip(groups, ends, strict=False):
        name = group["field"]
        old, _, new = group["values"].partition("->")
        field = FIELDS[name].value if name in FIELDS else name
        changes.append(Change(field, _value(name, old, tracker), _value(name, new, tracker), who))
        if name in FIELDS:
            state[field] = changes[-1].added
        reasons.append(_unindent(text[group.end() : end], 4).strip("\n"))
    comment = make_comment(None, who, "\n\n".join(filter(None, reasons)))
    return changes, [comment] if comment.text else []


def _value(name: str, value: str, tracker: str | None) -> str:
    value = " ".join(value.split())
    value = VALUES.get(name, {}).get(value, value)
    return _login(value, tracker) if name == "Responsible" else value


def _login(name: str, tracker: str | None) -> str:
    """GCC's maintainers kept their logins, as addresses, in Bugzilla."""
    name = name.strip().lower()
    return f"{name}@{GCC_TRACKER}" if name and "@" not in name and tracker == GCC_TRACKER else name


def _unindent(text: str, width: int) -> str:
    return "\n".join(line.removeprefix(" " * width).rstrip() for line in text.split("\n"))
