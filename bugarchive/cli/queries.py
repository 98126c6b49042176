"""What the commands that take --query share."""

from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.progress import progress_bar
from bugarchive.search.index import catch_up

QUERY_OPTION = "--query"


class QueryCommand(ArchiveCommand):
    """A command that takes a search query as an option."""

    def run_from_argv(self, argv: list[str]) -> None:
        """argparse would take the query in `--query -has:culprit` for an option."""
        if QUERY_OPTION in argv[:-1]:
            at = argv.index(QUERY_OPTION)
            argv = [*argv[:at], f"{QUERY_OPTION}={argv[at + 1]}", *argv[at + 2 :]]
        super().run_from_argv(argv)

    def update_index(self) -> None:
        with progress_bar("Indexing") as report:
            catch_up(report)
