"""`bugarchive similar`: the bugs that a draft report resembles."""

import sys
from pathlib import Path
from textwrap import fill
from typing import Any

from django.core.management import CommandParser

from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.progress import progress_bar
from bugarchive.errors import UserError
from bugarchive.search.index import catch_up
from bugarchive.search.similar import MAX_DRAFT_BYTES, draft_text, similar_to_draft

WIDTH = 100
INDENT = " " * 9


class Command(ArchiveCommand):
    help = "List the bugs that a draft report resembles, before you file it."
    example = "bugarchive similar draft.txt"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="the draft, or - for standard input")
        parser.add_argument("--tracker", metavar="HOST", help="this tracker's bugs")
        parser.add_argument("--json", action="store_true", help="print the API's JSON")

    def handle(self, *, file: str, tracker: str | None, json: bool, **options: Any) -> None:
        text = draft_text(_read(file))
        with progress_bar("Indexing") as report:
            catch_up(report)
        found = similar_to_draft(text, tracker)
        if json:
            from bugarchive.web.search.similar import similar_out  # Ninja is slow to import.

            self.say_json(similar_out(found).model_dump())
            return
        for each in found:
            bug, reasons = each.bug, "; ".join(each.reasons)
            self.say(hide_addresses(f"{bug.number:>7}  {bug.title}  ({bug.state_words})"))
            self.say(
                fill(
                    hide_addresses(reasons),
                    WIDTH,
                    initial_indent=INDENT,
                    subsequent_indent=INDENT,
                    break_on_hyphens=False,
                )
            )
        if not found:
            self.say("No bug in this archive resembles the draft.")


def _read(file: str) -> bytes:
    if file == "-":
        return sys.stdin.buffer.read(MAX_DRAFT_BYTES + 1)
    try:
        with Path(file).open("rb") as stream:
            return stream.read(MAX_DRAFT_BYTES + 1)
    except OSError as error:
        raise UserError(f"{file}: {error.strerror}") from error
