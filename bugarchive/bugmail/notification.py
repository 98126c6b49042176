"""What one bugmail says, whatever layout it came in.

No string here holds a control character other than tab and newline, or a lone surrogate.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import datetime
from enum import StrEnum

GCC_TRACKER = "gcc.gnu.org"
MAX_BUG_NUMBER = 2**31 - 1


class Field(StrEnum):
    """Our names for the fields that Bugzilla has labelled differently over the years."""

    SUMMARY = "summary"
    PRODUCT = "product"
    COMPONENT = "component"
    VERSION = "version"
    STATUS = "status"
    RESOLUTION = "resolution"
    PRIORITY = "priority"
    SEVERITY = "severity"
    MILESTONE = "milestone"
    ASSIGNEE = "assignee"
    REPORTER = "reporter"
    HOST = "host"
    TARGET = "target"
    BUILD = "build"
    KEYWORDS = "keywords"
    KNOWN_TO_WORK = "known_to_work"
    KNOWN_TO_FAIL = "known_to_fail"
    DEPENDS_ON = "depends_on"
    BLOCKS = "blocks"
    SEE_ALSO = "see_also"
    CC = "cc"


@dataclass(frozen=True, slots=True)
class Person:
    """Somebody named in a mail. `address` is undisguised and in lower case; unknown is ""."""

    address: str
    name: str = ""


@dataclass(frozen=True, slots=True)
class Change:
    """One row of a mail's table of changes, with its wrapped cells rejoined.

    `field` is a Field's value, or else the label as the mail has it.
    """

    field: str
    removed: str
    added: str
    who: Person | None = None


@dataclass(frozen=True, slots=True)
class Attachment:
    """The attachment that a comment announces (`is_new`) or remarks on."""

    number: int
    description: str
    is_new: bool


@dataclass(frozen=True, slots=True)
class Comment:
    """One comment as a mail gives it. The description is number 0; old layouts give no number.

    `text` is whole, still wrapped, with Bugzilla's attachment and duplicate notices in it.
    `date` is set only where the comment's own header gives one with a known zone.
    """

    number: int | None
    author: Person | None
    text: str
    date: datetime | None = None
    attachment: Attachment | None = None
    duplicate_of: int | None = None
    has_duplicate: int | None = None


@dataclass(frozen=True, slots=True)
class DependencyNotice:
    """Bugzilla's note that bug `number`, which this bug depends on, went through `changes`."""

    number: int
    summary: str | None
    changes: tuple[Change, ...]


@dataclass(frozen=True, slots=True)
class BugRef:
    """The bug that a mail is about. `tracker` is a lower-case host name, or None if it has none."""

    tracker: str | None
    number: int


@dataclass(frozen=True, slots=True)
class Notification:
    """One mail about one bug.

    `state` is the bug after the event as far as the subject, the X-Bugzilla headers and a new
    bug's field block tell: a missing key is unknown. In `state` and `changes` alike, "" means
    none (Bugzilla's `---` and GCC's `unassigned`), people are undisguised addresses, and lists
    are joined by ", ". Dates are in UTC. `message_id` has no angle brackets.
    """

    bug: BugRef
    tracker_url: str | None = None
    is_new: bool = False
    date: datetime | None = None
    message_id: str | None = None
    who: Person | None = None
    state: Mapping[str, str] = field(default_factory=dict)
    changes: tuple[Change, ...] = ()
    comments: tuple[Comment, ...] = ()
    dependency_notices: tuple[DependencyNotice, ...] = ()


@dataclass(slots=True)
class Body:
    """What the body of a bugmail says, before the headers are added to make a Notification.

    Each layout's reader fills one in. `fields` is None unless the mail files a new bug.
    """

    fields: dict[str, str] | None = None
    changes: list[Change] = field(default_factory=list)
    comments: list[Comment] = field(default_factory=list)
    notices: list[DependencyNotice] = field(default_factory=list)

    @property
    def is_empty(self) -> bool:
        """Whether the body says nothing at all."""
        return self.fields is None and not (self.changes or self.comments or self.notices)


class NotBugmail(Exception):
    """Sound mail that reports no event on a bug. The message says what it is instead."""


class BrokenMail(Exception):
    """Mail that cannot be read, or is past a limit. The message says why."""
