"""Where a link leads when it names a bug that the archive may lack: to Bugzilla, not to a 404."""

from collections.abc import Iterable

from bugarchive import links
from bugarchive.archive.keys import bug_key
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.lookup import bugs_by_key
from bugarchive.bugmail.notification import GCC_TRACKER


def bugzilla_address(tracker: str, number: int) -> str | None:
    """A bug's page on its own Bugzilla, whose folder the tracker's other bugs tell."""
    others = Bug.objects.filter(tracker=tracker).exclude(tracker_url=None)
    folder = (
        None if tracker == GCC_TRACKER else others.values_list("tracker_url", flat=True).first()
    )
    return links.bugzilla_url(tracker, folder, number)


def addresses_beside(bug: Bug, numbers: Iterable[int]) -> dict[int, str | None]:
    """For bugs of this bug's tracker, our page or else Bugzilla's; None where neither is known."""
    keys = {bug_key(bug.tracker, number): number for number in numbers}
    held = bugs_by_key(keys)
    return {
        number: links.bug_path(bug.tracker, number)
        if key in held
        else links.bugzilla_url(bug.tracker, bug.tracker_url, number)
        for key, number in keys.items()
    }
