"""From raw bytes to a bug's key or a notification. Whatever goes wrong becomes a reason."""

from dataclasses import dataclass, replace

from bugarchive import bugmail
from bugarchive.archive.keys import UNKNOWN_TRACKER, bug_key, tracker_host
from bugarchive.archive.models import Outcome
from bugarchive.bugmail.notification import BrokenMail, BugRef, NotBugmail, Notification

MAX_REASON_LENGTH = 300


@dataclass(frozen=True, slots=True)
class Identification:
    bug_key: int | None
    outcome: int = Outcome.BUGMAIL.value
    reason: str = ""


def identify(content: bytes, tracker_given: str | None) -> Identification:
    try:
        bug = bugmail.identify(content)
        return Identification(bug_key(tracker_of(bug, tracker_given), bug.number))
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
    outcome = Outcome.NOT_BUGMAIL if isinstance(error, NotBugmail) else Outcome.FAILED
    is_expected = isinstance(error, NotBugmail | BrokenMail)
    reason = str(error) if is_expected else f"A fault in bugarchive: {error!r}"
    printable = "".join(filter(str.isprintable, reason[:MAX_REASON_LENGTH]))
    return Identification(None, outcome.value, printable)
