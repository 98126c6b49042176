from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from bugarchive.archive.queries.coverage import coverage
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.progress import progress_bar
from bugarchive.reports.comparison import (
    Comparison,
    Narrowing,
    compare_versions,
    kind_of,
)
from bugarchive.search.index import catch_up
from bugarchive.web.comparing.spreadsheet import comparison_csv


class Command(ArchiveCommand):
    help = "List what going from one version of GCC to another fixes and breaks."
    example = "bugarchive compare 13.2 14.2 --query keyword:wrong-code"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("old", metavar="FROM", help="a version, in any spelling")
        parser.add_argument("new", metavar="TO")
        parser.add_argument("--query", default="", help="only the bugs that this search finds")
        parser.add_argument("--component", default="", help="only this component's")
        parser.add_argument("--target", default="", help="only this architecture's, such as x86")
        form = parser.add_mutually_exclusive_group()
        form.add_argument("--json", action="store_true", help="print the API's JSON")
        form.add_argument("--csv", action="store_true", help="print a spreadsheet")

    def handle(self, *, old: str, new: str, json: bool, csv: bool, **options: Any) -> None:
        with progress_bar("Indexing") as report:
            catch_up(report)
        narrowing = Narrowing(options["query"], options["component"], options["target"])
        comparison = compare_versions(old, new, narrowing)
        if json:
            from bugarchive.web.comparing.api import comparison_out  # Ninja is slow to import.

            self.say_json(comparison_out(comparison).model_dump(by_alias=True))
        elif csv:
            self.say(comparison_csv(comparison, settings.PUBLIC_URL).rstrip())
        else:
            self._print(comparison)

    def _print(self, comparison: Comparison) -> None:
        for name, listed in comparison.lists.items():
            if listed.total or name in ("fixed", "broke"):
                self.say(f"{listed.title}: {listed.total:,}")
                for bug in listed.bugs:
                    facts = ", ".join(filter(None, (kind_of(bug), bug.component, bug.priority)))
                    self.say(hide_addresses(f"{bug.number:>9}  {bug.title}  ({facts})"))
                self.say()
        held = coverage()
        span = (
            f", from {held.first_mail:%Y-%m-%d} to {held.last_mail:%Y-%m-%d}"
            if held.last_mail
            else ""
        )
        self.say(f"Only what the archive's mail shows: {held.bugs:,} bugs{span}.")
