"""One round of following GCC's repository, as `sync-git` and `sync --every` both run it."""

from bugarchive.archive.ingest.git_sync import GitCounts, sync_repository
from bugarchive.archive.ingest.run import Ingest
from bugarchive.cli.ingesting import fold_and_index
from bugarchive.cli.progress import status_line


def pull_commits(address: str | None) -> GitCounts:
    """Import what is new, and bring the bugs and the index level with it."""
    with status_line() as on_status:
        counts = sync_repository(address, on_status)
    fold_and_index(Ingest())
    return counts


def describe_commits(counts: GitCounts) -> str:
    """The counts as one line."""
    dropped = f", {counts.dropped:,} dropped as rewritten or renamed" if counts.dropped else ""
    return (
        f"{counts.new:,} new commits{dropped}: {counts.commits:,} in all, on master and "
        f"{counts.branches:,} release branches, with {counts.releases:,} releases"
    )
