from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from bugarchive.cli.queries import QUERY_OPTION, QueryCommand
from bugarchive.reports.mailing.subscriptions import read_address, subscribe


class Command(QueryCommand):
    help = "Have the weekly digest mailed to an address."
    example = "bugarchive subscribe ada@example.org --query 'component:c++ regression:16'"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", metavar="ADDRESS", help="who gets the digest")
        parser.add_argument(QUERY_OPTION, default="", help="only the bugs that this search finds")
        parser.add_argument("--tracker", metavar="HOST", help="another tracker than the default")

    def handle(self, *, address: str, query: str, tracker: str | None, **_: Any) -> None:
        if query:
            self.update_index()
        state = "now" if subscribe(address, query, tracker) else "already"
        self.say(f"{read_address(address)} is {state} subscribed{f' to {query}' * bool(query)}")
        if not settings.EMAIL_URL:
            self.warn("bugarchive digest --send will need EMAIL_URL, which is not set")
