"""`bugarchive sync-git`: follow GCC's repository."""

from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from bugarchive.archive.ingest.git_sync import forget_repository
from bugarchive.archive.ingest.run import Ingest
from bugarchive.archive.workers import keeping_workers
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.following_git import describe_commits, pull_commits
from bugarchive.cli.ingesting import fold_and_index
from bugarchive.errors import UserError


class Command(ArchiveCommand):
    help = "Read GCC's commits and tags from a clone, or from an address."
    example = (
        "bugarchive sync-git ~/src/gcc\n"
        "bugarchive sync-git https://gcc.gnu.org/git/gcc.git\n"
        "bugarchive sync-git"
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "address", nargs="?", metavar="PATH_OR_URL", help="default: the one used last"
        )
        parser.add_argument("--forget", action="store_true", help="go back to mail alone")
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    @keeping_workers()
    def handle(self, *, address: str | None, forget: bool, json: bool, **_: Any) -> None:
        if forget and address is not None:
            raise UserError("--forget takes no repository: run it first, and then give the new one")
        if forget:
            dropped = forget_repository()
            fold_and_index(Ingest())
            counts, words = {"dropped": dropped}, f"{dropped:,} commits forgotten"
        else:
            pulled = pull_commits(address)
            for warning in pulled.warnings:
                self.warn(warning)
            counts, words = asdict(pulled), describe_commits(pulled)
        if json:
            self.say_json(counts)
        else:
            self.say(words)
