from typing import Any

from bugarchive.archive.queries.coverage import coverage
from bugarchive.archive.storage.doctor import check_database
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.progress import progress_bar
from bugarchive.errors import UserError
from bugarchive.search.index import check_index


class Command(ArchiveCommand):
    help = "Check the stored mail, the bugs and the search index against one another."
    example = "bugarchive doctor"

    def handle(self, **_: Any) -> None:
        with progress_bar("Checking mail") as report:
            faults = [*check_database(report), *check_index()]
        for fault in faults:
            self.say(fault)
        if faults:
            raise UserError(f"{len(faults)} fault{'s' * (len(faults) > 1)} found")
        held = coverage()
        self.say(f"{held.messages:,} messages and {held.bugs:,} bugs; the index agrees. No faults.")
