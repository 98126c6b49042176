from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from bugarchive.cli.queries import QUERY_OPTION, QueryCommand
from bugarchive.reports.mailing.subscriptions import checked, read_address, subscribe
from bugarchive.reports.models import DigestChoice


class Command(QueryCommand):
    help = "Have the digest mailed to an address."
    example = "bugarchive subscribe ada@example.org --query 'component:c++ regression:16'"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("address", metavar="ADDRESS", help="who gets the digest")
        parser.add_argument(QUERY_OPTION, default="", help="only the bugs that this search finds")
        parser.add_argument("--tracker", metavar="HOST", help="another tracker than the default")
        parser.add_argument("--gcc", metavar="VERSION", default="", help="open with its news")
        parser.add_argument("--monthly", action="store_true", help="once a month, not once a week")
        parser.add_argument("--skip-quiet", action="store_true", help="only when there is news")

    def handle(self, *, address: str, query: str, tracker: str | None, **options: Any) -> None:
        if query:
            self.update_index()
        gcc, is_monthly, skips_quiet = options["gcc"], options["monthly"], options["skip_quiet"]
        typed = DigestChoice(query, tracker or "", gcc, is_monthly, skips_quiet)
        state = "now" if subscribe(address, checked(typed))[1] else "already"
        self.say(f"{read_address(address)} is {state} subscribed{f' to {query}' * bool(query)}")
        if not settings.EMAIL_URL:
            self.warn("bugarchive digest --send will need EMAIL_URL, which is not set")
