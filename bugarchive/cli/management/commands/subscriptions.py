import sys
from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from bugarchive.cli.base import ArchiveCommand
from bugarchive.reports.mailing.subscription_files import export_subscriptions, import_subscriptions
from bugarchive.reports.mailing.subscriptions import Subscriber, subscribers


class Command(ArchiveCommand):
    help = "List who gets the digest, or move the subscriptions to another archive."
    example = (
        "bugarchive subscriptions --export >all.json\nbugarchive subscriptions --import all.json"
    )

    def add_arguments(self, parser: CommandParser) -> None:
        one_of = parser.add_mutually_exclusive_group()
        one_of.add_argument("--json", action="store_true", help="print the list as JSON")
        one_of.add_argument("--export", action="store_true", help="print them with their secrets")
        one_of.add_argument("--import", dest="source", metavar="FILE", help="an export, or -")

    def handle(self, *, json: bool, export: bool, source: str | None, **_: Any) -> None:
        if export:
            self.say_json(export_subscriptions())
        elif source:
            content = sys.stdin.buffer.read() if source == "-" else Path(source).read_bytes()
            read, added = import_subscriptions(content)
            self.say(f"{read:,} read: {added:,} added, {read - added:,} already there")
        elif json:
            self.say_json([asdict(subscriber) for subscriber in subscribers()])
        else:
            lines = [_describe(subscriber) for subscriber in subscribers()]
            self.say("\n".join(lines) or "Nobody is subscribed. See bugarchive subscribe --help.")


def _describe(subscriber: Subscriber) -> str:
    facts = [
        subscriber.query or "all regressions",
        subscriber.tracker and f"tracker {subscriber.tracker}",
        subscriber.gcc and f"GCC {subscriber.gcc}",
        "monthly" * subscriber.is_monthly,
        "only with news" * subscriber.skips_quiet,
        f"last sent {subscriber.last_sent}" if subscriber.last_sent else "nothing sent yet",
        *(f"owed {edition}: {why or 'not yet tried'}" for edition, why in subscriber.owed.items()),
    ]
    return f"{subscriber.address}  {'; '.join(filter(None, facts))}"
