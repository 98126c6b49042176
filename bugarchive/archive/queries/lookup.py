"""Find a bug by its number."""

from collections.abc import Iterable
from difflib import get_close_matches

from django.db.models import Count

from bugarchive.archive.keys import NUMBER_BITS, bug_key, tracker_host
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.repository_commits import in_chunks
from bugarchive.archive.storage import fixed_sql
from bugarchive.bugmail.notification import GCC_TRACKER, MAX_BUG_NUMBER
from bugarchive.errors import UserError

# What a bug's row in a list shows, and what bugs are ranked by: about half of its fields.
LISTED_FIELDS = (
    *("key", "tracker", "number", "title", "summary", "component", "version", "target"),
    *("status", "status_is_from_filing", "is_open", "resolution", "priority", "keywords"),
    *("is_regression", "branches", "opened", "changed"),
)


class NotFound(UserError):
    """The archive holds no such thing."""


def default_tracker() -> str:
    """GCC's, or the largest one in an archive without GCC mail."""
    if fixed_sql.rows('SELECT 1 FROM archive_bug WHERE "key" < ? LIMIT 1', 1 << NUMBER_BITS):
        return GCC_TRACKER
    return next(iter(bugs_by_tracker()), GCC_TRACKER)


def chosen_tracker(tracker: str | None) -> str:
    """The host of a tracker that a user named, or else the default one."""
    return tracker_host(tracker) if tracker else default_tracker()


def known_tracker(tracker: str | None) -> str:
    """As `chosen_tracker`, for a report, which would be empty for a mistyped one."""
    host = chosen_tracker(tracker)
    if tracker and host != GCC_TRACKER and host not in bugs_by_tracker():
        known = list(dict.fromkeys([*bugs_by_tracker(), GCC_TRACKER]))
        nearest = get_close_matches(host, known) or known[:5]
        raise UserError(f"the archive has no tracker {host[:80]}: try {', '.join(nearest)}")
    return host


def trackers_besides(tracker: str) -> list[str]:
    """Largest first. Most archives have no other, which is seen without counting."""
    ends = "SELECT (SELECT MIN(tracker) FROM archive_bug), (SELECT MAX(tracker) FROM archive_bug)"
    if fixed_sql.rows(ends) == [(tracker, tracker)]:
        return []
    return [other for other in bugs_by_tracker() if other != tracker]


@until_archive_changes
def bugs_by_tracker() -> dict[str, int]:
    """Largest first."""
    counts = Bug.objects.values_list("tracker").annotate(bugs=Count("*"))
    return dict(counts.order_by("-bugs", "tracker"))


def find_bug(number: int, tracker: str | None = None) -> Bug:
    host = chosen_tracker(tracker)
    keys = [bug_key(host, number)] if 0 < number <= MAX_BUG_NUMBER else []
    for bug in fixed_sql.by_key(Bug, keys).values():
        return bug
    raise NotFound(f"the archive has no mail on bug {number} of the tracker {host}")


def bugs_by_key(keys: Iterable[int], only: tuple[str, ...] = ()) -> dict[int, Bug]:
    """Those of these bugs that the archive holds. With `only`, other fields are read on use."""
    chunks = (fixed_sql.by_key(Bug, some, only) for some in in_chunks(list(keys)))
    return {key: bug for chunk in chunks for key, bug in chunk.items()}
