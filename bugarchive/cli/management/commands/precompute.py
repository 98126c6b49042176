from typing import Any

from bugarchive.archive.storage.precomputed import keys_to_precompute
from bugarchive.archive.workers import keeping_workers
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.progress import progress_bar
from bugarchive.errors import UserError


class Command(ArchiveCommand):
    help = "Speed up bugs' pages now, as `serve` otherwise does in its idle time."
    example = "bugarchive precompute"

    @keeping_workers()
    def handle(self, **_: Any) -> None:
        from bugarchive.web.precomputing import precompute_all

        with progress_bar("Precomputing") as report:
            done = precompute_all(report)
        self.say(f"{done:,} bug{'s' * (done != 1)} precomputed")
        if left := len(keys_to_precompute()):
            raise UserError(f"{left:,} are left, which wait for an ingest or a rebuild to finish")
