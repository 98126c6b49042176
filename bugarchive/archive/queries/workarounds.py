"""The workarounds of bugs, for their pages and for the results of a match."""

from collections.abc import Iterable

from bugarchive.archive.models import Bug, Workaround
from bugarchive.archive.storage import fixed_sql


def workarounds_of(bugs: Iterable[Bug]) -> dict[int, list[Workaround]]:
    """By each bug's key, the most useful first. Reading a row's `bug` costs no further query."""
    by_key = {bug.key: bug for bug in bugs}
    found: dict[int, list[Workaround]] = {key: [] for key in by_key}
    for row in fixed_sql.instances(Workaround, "bug_id IN ? ORDER BY id", list(by_key)):
        row.bug = by_key[row.bug_id]
        found[row.bug_id].append(row)
    return found
