import re
from typing import Any

from django.core.management import CommandParser

from bugarchive.archive.queries.bug_report import report_on_bug
from bugarchive.archive.queries.lookup import find_bug
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.bug_text import bug_lines
from bugarchive.errors import UserError
from bugarchive.gcc.versions import users_version

# 107661, PR107661, PR c++/107661, https://gcc.gnu.org/bugzilla/show_bug.cgi?id=107661#c7
BUG = re.compile(
    r"(?:https?://(?P<host>[^/\s]+)/\S*?|(?:PR|bug) ?(?:[\w+-]+/)?|#)?"
    r"(?P<number>\d{1,20})(?:#c\d+)?",
    re.IGNORECASE,
)


class Command(ArchiveCommand):
    help = "Print one bug: state, culprit, branches, crashes and comments."
    example = "bugarchive show 107661 --gcc 13.2"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("bug", metavar="BUG", help="its number, PR107661 or its Bugzilla URL")
        parser.add_argument("--tracker", metavar="HOST", help="default: GCC's")
        parser.add_argument("--gcc", metavar="VERSION", help="say whether this GCC has the bug")
        parser.add_argument("--json", action="store_true", help="print the API's JSON")

    def handle(
        self, *, bug: str, tracker: str | None, json: bool, gcc: str | None = None, **_: Any
    ) -> None:
        if not (match := BUG.fullmatch(bug.strip()[:500])):
            raise UserError(f"{bug!r} is no bug: give a number such as 107661")
        report = report_on_bug(
            find_bug(int(match["number"]), tracker or match["host"]), users_version(gcc)
        )
        if json:
            from bugarchive.web.api.bug_routes import bug_out

            self.say_json(bug_out(report).model_dump(by_alias=True))
        else:
            self.say("\n".join(bug_lines(report)))
