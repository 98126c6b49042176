"""The totals of the home page."""

from dataclasses import dataclass

from bugarchive.archive.queries.coverage import Coverage, coverage
from bugarchive.archive.queries.culprits import Culprit, top_culprits
from bugarchive.archive.queries.lookup import bugs_by_tracker
from bugarchive.archive.queries.totals import (
    BranchTotals,
    ComponentTotals,
    bugs_by_component,
    regressions_by_branch,
)
from bugarchive.archive.storage.stored_reports import stored_report
from bugarchive.matching import CrashSite, top_crash_sites

ROWS = 6
OVERVIEW_NAME = "overview"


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
    return stored_report(OVERVIEW_NAME, Overview) or _count()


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
