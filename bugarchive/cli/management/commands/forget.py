from typing import Any

from django.core.management import CommandParser

from bugarchive.archive.ingest.derive import fold_dirty_bugs
from bugarchive.archive.ingest.forget import erase_freed_space, forget
from bugarchive.archive.ingest.sync import mirrors_folder
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.progress import progress_bar
from bugarchive.reports.most_read import store_most_read
from bugarchive.search.index import rebuild_index


class Command(ArchiveCommand):
    help = "Remove a mail and every copy of it, for good."
    example = "bugarchive forget '<bug-4242-4-Qx7aP0mZk3@http.gcc.gnu.org/bugzilla/>'"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "names", nargs="+", metavar="MAIL", help="a Message-ID, or a content hash (SHA-256)"
        )

    def handle(self, *, names: list[str], **_: Any) -> None:
        with progress_bar("Looking for copies") as report:
            removed = forget(names, report)
            fold_dirty_bugs()
        # An index only marks a document as deleted, and keeps its words.
        with progress_bar("Indexing") as report:
            rebuild_index(report)
        store_most_read()  # The old ones may quote what is being forgotten.
        with progress_bar("Erasing freed space"):
            erase_freed_space()
        if removed:
            messages = "1 message" if removed == 1 else f"{removed:,} messages"
            self.say(f"Removed {messages}. No later sync or ingest will bring a copy back.")
        else:
            self.say("That mail was already forgotten.")
        mirrors = f" (see {mirrors_folder()})" if mirrors_folder().exists() else ""
        self.say(f"A git mirror of the list{mirrors} or an earlier export still holds it.")
