from typing import Any

from django.core.management import CommandParser

from bugarchive.cli.queries import QUERY_OPTION, QueryCommand
from bugarchive.reports.mailing.subscriptions import unsubscribe


class Command(QueryCommand):
    help = "Stop mailing the digest to an address."
    example = "bugarchive unsubscribe ada@example.org"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", metavar="ADDRESS", help="whose subscriptions to end")
        parser.add_argument(QUERY_OPTION, help="end only the one with this query")

    def handle(self, *, address: str, query: str | None, **_: Any) -> None:
        ended = unsubscribe(address, query)
        self.say(f"{ended} subscription{'s' * (ended != 1)} ended")
