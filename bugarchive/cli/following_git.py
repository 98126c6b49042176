"""One round of following GCC's repository, as `sync-git` and `sync --every` both run it."""

from dataclasses import replace

from bugarchive.archive.ingest.git_sync import GitCounts, sync_repository
from bugarchive.archive.ingest.run import Ingest
from bugarchive.archive.queries.placement import stored_calendar
from bugarchive.archive.queries.repository_commits import stored_topology
from bugarchive.cli.ingesting import fold_and_index
from bugarchive.cli.progress import status_line
from bugarchive.gcc.topology import Topology
from bugarchive.gcc.versions.series import FIRST_RELEASE, ORDINALS, SERIES, release_name


def pull_commits(address: str | None) -> GitCounts:
    """Import what is new, and bring the bugs and the index level with it."""
    with status_line() as on_status:
        counts = sync_repository(address, on_status)
    fold_and_index(Ingest())
    return replace(counts, warnings=(*counts.warnings, *_missing_tags()))


def _missing_tags() -> list[str]:
    calendar, forks = stored_calendar(), (stored_topology() or Topology()).forks
    missing = [
        release_name(series, step)
        for series in sorted({ORDINALS[name] for name in forks if name in ORDINALS})
        for step in range(FIRST_RELEASE, calendar.last_release(series) + 1, 2)
        if calendar.lacks_tag(series, step) and SERIES[series].isdecimal()
    ]
    told = f"the repository has no tag for {', '.join(missing)}, so dates decide what is in it"
    return [f"{told}: run `git fetch --tags`"] if missing else []


def describe_commits(counts: GitCounts) -> str:
    """The counts as one line."""
    dropped = f", {counts.dropped:,} dropped as rewritten or renamed" if counts.dropped else ""
    return (
        f"{counts.new:,} new commits{dropped}: {counts.commits:,} in all, on master and "
        f"{counts.branches:,} release branches, with {counts.releases:,} releases"
    )
