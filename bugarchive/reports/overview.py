"""The totals of the home page, worked out when mail arrives and not when somebody looks."""

from dataclasses import dataclass

from msgspec import DecodeError, msgpack

from bugarchive.archive.models import Archive, StoredOverview
from bugarchive.archive.queries.coverage import Coverage, coverage
from bugarchive.archive.queries.culprits import Culprit, top_culprits
from bugarchive.archive.queries.lookup import bugs_by_tracker
from bugarchive.archive.queries.totals import (
    BranchTotals,
    ComponentTotals,
    bugs_by_component,
    regressions_by_branch,
)
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.isolation import consistent_reads
from bugarchive.matching import CrashSite, top_crash_sites

ROWS = 6
CURRENT = """SELECT packed FROM archive_storedoverview
    WHERE counter = (SELECT counter FROM archive_archive)"""


@dataclass(frozen=True, slots=True)
class Overview:
    """What the archive holds, and the first rows of each of its rankings."""

    coverage: Coverage
    trackers: dict[str, int]
    branches: list[BranchTotals]
    culprits: list[Culprit]
    sites: list[CrashSite]
    components: list[ComponentTotals]


def overview() -> Overview:
    """The stored one while the archive is as it was then, and otherwise a fresh one."""
    return _stored() or _count()


def store_overview() -> None:
    """For a command that has finished writing. Storing it does not count as a change."""
    with consistent_reads():
        if _stored():
            return
        counter, fresh = Archive.current().counter, _count()
    stored = {"counter": counter, "packed": msgpack.encode(fresh)}
    StoredOverview.objects.update_or_create(pk=1, defaults=stored)


def _stored() -> Overview | None:
    packed = fixed_sql.value(CURRENT)
    try:
        return msgpack.decode(packed, type=Overview) if packed else None
    except DecodeError:  # Another release wrote it.
        return None


def _count() -> Overview:
    held = coverage()
    return Overview(
        coverage=held,
        trackers=bugs_by_tracker(),
        branches=regressions_by_branch(),
        culprits=top_culprits(ROWS),
        sites=top_crash_sites(ROWS, by_open=held.knows_most_states),
        components=bugs_by_component()[: 2 * ROWS],
    )
