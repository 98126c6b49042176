import sys
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from bugarchive.archive.storage.export import export_to_file, export_to_stream
from bugarchive.archive.storage.setup import prepare_for_export
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.progress import progress_bar

STDOUT = "-"


class Command(ArchiveCommand):
    help = "Write all mail and tombstones as an mbox that ingest makes the same archive of."
    example = "bugarchive export backup.mbox.gz"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="gzipped if it ends in .gz; - for stdout")

    def prepare(self) -> None:
        prepare_for_export()

    def handle(self, *, file: str, **_: Any) -> None:
        output = sys.stdout  # A progress bar puts a stand-in there.
        with progress_bar("Exporting") as report:
            if file == STDOUT:
                # A file of our own: what a full disk leaves in Python's would fail again at exit.
                with open(output.fileno(), "wb", closefd=False) as stream:
                    export_to_stream(stream, report)
                return
            exported = export_to_file(Path(file), report)
        self.say(f"{exported.messages:,} messages and {exported.tombstones:,} tombstones in {file}")
