"""From raw bytes to a bug's key or a notification, or to the reason why they give neither."""

from dataclasses import replace

from msgspec import Struct

from bugarchive import bugmail
from bugarchive.archive.ingest.faults import EXHAUSTION, OUR_FAULT, one_line, reason_for
from bugarchive.archive.keys import UNKNOWN_TRACKER, bug_key, tracker_host
from bugarchive.archive.models import Outcome
from bugarchive.bugmail.notification import BrokenMail, BugRef, NotBugmail, Notification


class Identification(Struct, frozen=True):
    """The bug that a message belongs to, or else why it has none."""

    bug_key: int | None
    outcome: int = Outcome.BUGMAIL.value
    reason: str = ""

    @property
    def is_our_fault(self) -> bool:
        return self.reason.startswith(OUR_FAULT)


def identify(content: bytes, tracker_given: str | None) -> Identification:
    try:
        bug = bugmail.identify(content)
        return Identification(bug_key(tracker_of(bug, tracker_given), bug.number))
    except EXHAUSTION:
        raise
    except Exception as error:  # One bad message never stops a run.
        return rejection_for(error)


def read(content: bytes, tracker_given: str | None) -> Notification:
    notification = bugmail.parse(content)
    if notification.bug.tracker or not tracker_given or "://" not in tracker_given:
        return notification
    return replace(notification, tracker_url=tracker_given.strip().rstrip("/") + "/")


def tracker_of(bug: BugRef, tracker_given: str | None) -> str:
    return bug.tracker or (tracker_host(tracker_given) if tracker_given else UNKNOWN_TRACKER)


def rejection_for(error: Exception) -> Identification:
    """What is stored with a message that raised this error."""
    outcome = Outcome.NOT_BUGMAIL if isinstance(error, NotBugmail) else Outcome.FAILED
    is_expected = isinstance(error, NotBugmail | BrokenMail)
    reason = one_line(str(error)) if is_expected else reason_for(error)
    return Identification(None, outcome.value, reason)
