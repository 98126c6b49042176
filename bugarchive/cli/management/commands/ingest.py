import sys
from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from bugarchive.archive.ingest.run import Ingest
from bugarchive.archive.models import Archive
from bugarchive.archive.workers import Progress, fork_workers, keeping_workers
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.ingesting import describe, fold_and_index
from bugarchive.cli.progress import progress_bar
from bugarchive.errors import UserError
from bugarchive.sources import read_path, read_stream, size_on_disk
from bugarchive.sources.items import Item

STDIN = "-"
MOST_NAMED = 10
BYTES_WORTH_WORKERS = 8_000_000


class Command(ArchiveCommand):
    help = "Add mail from files, archives, folders, a local public-inbox or standard input."
    example = "bugarchive ingest ~/Mail/gcc-bugs 2026-March.txt.gz"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", nargs="+", metavar="PATH", help="mail, or - for stdin")
        parser.add_argument("--tracker", metavar="URL", help="the tracker of mail that names none")
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(self, *, paths: list[str], tracker: str | None, json: bool, **_: Any) -> None:
        if "" in paths:  # An unset shell variable must not mean the current folder.
            raise UserError("a PATH is empty")
        run = Ingest(tracker)
        total = 0 if STDIN in paths else sum(size_on_disk(Path(path)) for path in paths)
        with keeping_workers():
            # A program that calls this command may have anything open.
            if total > BYTES_WORTH_WORKERS and getattr(self, "_called_from_command_line", False):
                fork_workers()
            with progress_bar("Storing mail") as report:
                run.store(_read_all(paths, total, report))
            counts = fold_and_index(run)
        if json:
            self.say_json(asdict(counts))
        else:
            self.say(describe(counts))
        for mail in run.without_bug[:MOST_NAMED]:
            self.warn(f"{mail.origin} gave no bug: {mail.reason}")
        if (more := len(run.without_bug) - MOST_NAMED) > 0:
            self.warn(f"{more:,} more gave no bug: the site lists them at /messages/unread")
        if Archive.current().needs_rebuild:
            self.warn("older mail was read by another version: run bugarchive rebuild")
        problems = [f"{problem.origin}: {problem.reason}" for problem in run.unreadable]
        for problem in problems[:-1]:
            self.warn(problem)
        if problems:
            self.fail(problems[-1], 1)


def _read_all(paths: list[str], total: int, report: Progress) -> Iterator[Item]:
    done = 0

    def advance(size: int) -> None:
        nonlocal done
        done += size
        report(done, total)

    for path in paths:
        if path == STDIN:
            yield from read_stream(sys.stdin.buffer, "standard input")
        else:
            yield from read_path(Path(path), advance)
