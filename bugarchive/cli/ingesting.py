"""What every command does after it has written mail."""

from bugarchive.archive.ingest.faults import OurFault
from bugarchive.archive.ingest.run import Counts, Ingest
from bugarchive.cli.progress import progress_bar
from bugarchive.reports.most_read import store_most_read
from bugarchive.search.index import catch_up


def fold_and_index(run: Ingest) -> Counts:
    """Make bugs of what the run has stored, and bring the search index level with them."""
    try:
        with progress_bar("Reading bugs") as report:
            counts = run.finish(report)
    except OurFault:
        _index()  # The other bugs were written.
        raise
    _index()
    store_most_read()
    return counts


def _index() -> None:
    with progress_bar("Indexing") as report:
        catch_up(report)


def describe(counts: Counts) -> str:
    text = (
        f"{counts.read:,} read: {counts.stored:,} stored ({counts.not_bugmail:,} not bugmail, "
        f"{counts.failed:,} failed), {counts.already_stored:,} already stored"
    )
    return f"{text}, {counts.forgotten:,} kept out as forgotten" if counts.forgotten else text
