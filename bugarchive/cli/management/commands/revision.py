"""`bugarchive revision`: one commit, or a range of them."""

from typing import Any

from django.core.management import CommandParser

from bugarchive.archive.queries.lookup import known_tracker
from bugarchive.archive.queries.ranges import find_range
from bugarchive.archive.queries.revision_report import report_on_revision
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.revision_text import range_lines, revision_lines


class Command(ArchiveCommand):
    help = "Print what a commit, or a range of commits, caused and fixed."
    example = "bugarchive revision r13-3358\nbugarchive revision r14-100..r14-140"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", metavar="NAME", help="a revision in any spelling, or A..B")
        parser.add_argument("--tracker", metavar="HOST", help="default: GCC's")
        parser.add_argument("--json", action="store_true", help="print the API's JSON")

    def handle(self, *, name: str, tracker: str | None, json: bool, **_: Any) -> None:
        host, is_range = known_tracker(tracker), ".." in name
        if json:
            # Ninja is slow to import.
            from bugarchive.web.api.revision_routes import range_out, revision_out

            self.say_json((range_out if is_range else revision_out)(name, host).model_dump())
        elif is_range:
            self.say("\n".join(range_lines(find_range(name), host)))
        else:
            self.say("\n".join(revision_lines(report_on_revision(name), host)))
