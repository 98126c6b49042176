"""`bugarchive release`: the open regressions of one branch, or of all."""

from collections.abc import Iterator
from datetime import date as Day
from typing import Any

from django.core.management import CommandParser

from bugarchive.archive.queries.lookup import known_tracker
from bugarchive.cli.queries import QueryCommand
from bugarchive.errors import UserError
from bugarchive.reports.past import by_urgency, states_of
from bugarchive.reports.paths import Paths
from bugarchive.reports.release import Release, Subset, branch_counts, release_status
from bugarchive.reports.weeks import read_day
from bugarchive.reports.wording.document import branch_table
from bugarchive.reports.wording.phrases import branch_name
from bugarchive.reports.wording.status_report import status_text
from bugarchive.reports.wording.text import table_lines

FIGURES = {
    Subset.SERIOUS: "Serious",
    Subset.NEW: "New in this release",
    Subset.PRESUMED: "Presumed too",
    Subset.UNKNOWN_STATE: "State unknown",
    Subset.NOT_YET_SEEN: "Not yet seen",
}
NARROWING = ("since", "component", "priority")


class Command(QueryCommand):
    help = "Print a branch's open regressions as a status report, or all branches."
    example = "bugarchive release 16\nbugarchive release 16 --date 2026-03-20\nbugarchive release"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("branch", nargs="?", metavar="BRANCH", help="such as 16 or 4.9")
        parser.add_argument("--date", help="as at the end of this day; default: now")
        parser.add_argument("--since", metavar="DATE", help="the day of the last report")
        parser.add_argument("--component", help="only the bugs of this component")
        parser.add_argument("--priority", help="only the bugs of this priority")
        parser.add_argument("--tracker", metavar="HOST", help="default: GCC's")
        parser.add_argument("--json", action="store_true", help="print the API's JSON")

    def handle(self, *, branch: str | None, json: bool, **options: Any) -> None:
        from bugarchive.web.reports import schemas  # Ninja is slow to import.

        tracker, day = known_tracker(options["tracker"]), read_day(options["date"])
        since, component, priority = (options[name] for name in NARROWING)
        if not branch:
            if since or component or priority:
                raise UserError("--since, --component and --priority need a branch, such as 16")
            if json:
                self.say_json(schemas.branches_out(tracker, day).model_dump())
            else:
                self.say(_all_branches(tracker, day))
            return
        if component:
            self.update_index()
        release = release_status(
            branch, tracker, day, read_day(since), component=component, priority=priority
        )
        if json:
            self.say_json(schemas.release_out(release).model_dump())
        else:
            self.say("\n".join(_release_lines(release)))


def _all_branches(tracker: str, day: Day | None) -> str:
    if not (counts := branch_counts(tracker, day)):
        return "The archive knows of no open regression."
    table = branch_table(counts, tracker, ("releases-list",), Paths(tracker), day)
    return "\n".join(table_lines(table))


def _release_lines(release: Release) -> Iterator[str]:
    which = (branch_name(release.branch, release.tracker), release.component, release.priority)
    when = f"at the end of {release.day}" if release.day else "now"
    yield f"{', '.join(filter(None, which))}: open regressions {when}, against {release.since}"
    mail = release.mail
    runs = f"runs from {mail.first:%Y-%m-%d} to {mail.last:%Y-%m-%d}" if mail else "has no dates"
    yield f"The archive's mail {runs}.\n"
    yield status_text(release)
    for subset, words in FIGURES.items():
        if count := len(release.members[subset]):
            yield f"{words}: {count:,}"
    blockers = [row for row in release.members[Subset.OPEN] if row.priority == "P1"]
    if blockers:
        yield "\nOpen P1:"
    yield from (
        f"{b.number:>8}  {b.title}" for b in states_of(by_urgency(blockers), release.tracker)
    )
