from typing import Any

from bugarchive.archive.ingest.git_sync import read_repository_again
from bugarchive.archive.ingest.rebuild import mark_everything
from bugarchive.archive.ingest.run import Ingest
from bugarchive.archive.models import Bug, Message
from bugarchive.archive.workers import keeping_workers
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.ingesting import fold_and_index
from bugarchive.cli.progress import progress_bar


class Command(ArchiveCommand):
    help = "Derive all bugs and the index again from the stored mail."
    example = "bugarchive rebuild"

    @keeping_workers()
    def handle(self, **_: Any) -> None:
        read_repository_again()
        with progress_bar("Sorting mail") as report:
            mark_everything(report)
        fold_and_index(Ingest())
        self.say(f"{Bug.objects.count():,} bugs from {Message.objects.count():,} messages")
