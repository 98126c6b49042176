"""`bugarchive triage`: the lists of bugs that wait for a triager."""

from collections.abc import Iterator
from typing import Any

from django.core.management import CommandParser

from bugarchive.archive.queries.lookup import known_tracker
from bugarchive.cli.base import ArchiveCommand
from bugarchive.reports.triage import TRIAGE_LISTS, count_findings, items_of, triage_list
from bugarchive.reports.wording.phrases import remark_on_item, remark_text


class Command(ArchiveCommand):
    help = "Print the triage lists, or the bugs of one."
    example = "bugarchive triage\nbugarchive triage no-culprit --limit 20"

    def add_arguments(self, parser: CommandParser) -> None:
        names = ", ".join(each.slug for each in TRIAGE_LISTS)
        parser.add_argument("name", nargs="?", metavar="LIST", help=f"one of {names}")
        parser.add_argument("--limit", type=int, default=100, metavar="N", help="default: 100")
        parser.add_argument("--offset", type=int, default=0, metavar="N", help="bugs to skip")
        parser.add_argument("--tracker", metavar="HOST", help="default: GCC's")
        parser.add_argument("--json", action="store_true", help="print the API's JSON")

    def handle(self, *, name: str | None, limit: int, offset: int, **options: Any) -> None:
        tracker = known_tracker(options["tracker"])
        if options["json"]:
            # Ninja is slow to import.
            from bugarchive.web.reports.schemas import triage_index_out, triage_page_out

            out = (
                triage_page_out(name, tracker, limit, offset) if name else triage_index_out(tracker)
            )
            self.say_json(out.model_dump())
        elif name:
            self.say("\n".join(_list_lines(name, tracker, limit, offset)))
        else:
            counts = count_findings(tracker)
            for each in TRIAGE_LISTS:
                self.say(f"{counts[each.slug]:>7,}  {each.slug:<17}{each.title}")


def _list_lines(name: str, tracker: str, limit: int, offset: int) -> Iterator[str]:
    chosen = triage_list(name)
    total, findings = chosen.stretch(tracker, limit, offset)
    yield f"{chosen.title} ({total:,})\n{chosen.advice}\n"
    for item in items_of(findings):
        yield f"{item.bug.number:>8}  {item.bug.priority or '':<3}{item.bug.title}"
        twins = " ".join(str(twin.number) for twin in item.twins)
        if remark := ": ".join(filter(None, (remark_text(remark_on_item(item)), twins))):
            yield f"{'':13}{remark}"
    if (rest := total - offset - len(findings)) > 0:
        yield f"And {rest:,} more: go on with --offset {offset + len(findings)}."
