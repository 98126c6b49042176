"""Read from the database all that a worker needs to make documents without it."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from bugarchive.archive.models import Bug, Crash, Mention, StoredStory, StoredTestimony, Workaround
from bugarchive.gcc.roles import Role

SINGLE_VALUES = (
    *("tracker", "product", "component", "version", "status", "resolution", "priority"),
    *("severity", "milestone", "target", "assignee", "reporter"),
)
_BUG_COLUMNS = (
    *("key", "stamp", "number", "title", "is_open", "is_regression", "opened", "changed"),
    *("keywords", "branches", "known_to_fail", "known_to_work", "duplicate_of", *SINGLE_VALUES),
)
_CRASH_COLUMNS = ("bug", "message", "error", "function", "file", "line", "pass_name", "frames")


@dataclass(slots=True)
class BugRows:
    """Plain rows, which cross to a worker process several times faster than model instances."""

    bug: dict[str, Any]
    packed_thread: bytes | None = None
    packed_reach: bytes | None = None
    crashes: list[dict[str, Any]] = field(default_factory=list)
    roles: set[str] = field(default_factory=set)
    has_workaround: bool = False


def load_bug_rows(keys: Sequence[int]) -> list[BugRows]:
    """A bug that changes meanwhile gets a later stamp, and so is read again by the next run."""
    rows = Bug.objects.filter(key__in=keys).values(*_BUG_COLUMNS)
    found = {row["key"]: BugRows(row) for row in rows}
    for key, packed in StoredStory.objects.filter(bug__in=found).values_list("bug", "packed"):
        found[key].packed_thread = bytes(packed)
    for key, reach in StoredTestimony.objects.filter(bug__in=found).values_list("bug", "extents"):
        found[key].packed_reach = bytes(reach) if reach else None
    for crash in Crash.objects.filter(bug__in=found).values(*_CRASH_COLUMNS):
        found[crash["bug"]].crashes.append(crash)
    blamed = Mention.objects.filter(bug__in=found).exclude(role=Role.MENTIONED)
    for key, role in blamed.values_list("bug", "role"):
        found[key].roles.add(role)
    for key in Workaround.objects.filter(bug__in=found).values_list("bug", flat=True):
        found[key].has_workaround = True
    return list(found.values())
