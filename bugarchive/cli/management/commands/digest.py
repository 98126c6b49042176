from dataclasses import asdict
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from bugarchive.archive.queries.lookup import chosen_tracker, known_tracker
from bugarchive.archive.storage.isolation import consistent_reads
from bugarchive.cli.queries import QUERY_OPTION, QueryCommand
from bugarchive.errors import UserError
from bugarchive.gcc.versions import users_version
from bugarchive.reports.digest.selection import AnyDigest, digest_named
from bugarchive.reports.mailing.sending import Mailing, send_digests
from bugarchive.reports.past import mail_dates
from bugarchive.reports.wording.html import as_html
from bugarchive.reports.wording.layout import document_of
from bugarchive.reports.wording.markdown import as_markdown
from bugarchive.reports.wording.text import as_text

FORMS = {"text": as_text, "markdown": as_markdown, "html": as_html}
JSON = "json"


class Command(QueryCommand):
    help = "Print a week's or a month's digest, or mail it to its subscribers."
    example = "bugarchive digest --week 2026-W12 --query component:c++\nbugarchive digest --send"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--week",
            help="such as 2026-W12, the month 2026-03, or undated; default: the last full week",
        )
        parser.add_argument(QUERY_OPTION, default="", help="only the bugs that this search finds")
        parser.add_argument("--gcc", metavar="VERSION", help="open with what it meant for this GCC")
        parser.add_argument("--tracker", metavar="HOST", help="another tracker than the default")
        parser.add_argument(
            "--format", choices=[*FORMS, JSON], default="text", help="default: text"
        )
        parser.add_argument("--json", action="store_true", help="the same as --format json")
        parser.add_argument("--all", action="store_true", help="cut no section short")
        parser.add_argument("--send", action="store_true", help="mail it through EMAIL_URL")

    def handle(self, *, week: str | None, query: str, tracker: str | None, **options: Any) -> None:
        is_json = options["json"] or options["format"] == JSON
        if options["send"]:
            if query or tracker or options["all"] or options["gcc"]:
                raise UserError("--send takes only --week: each subscription has its own query")
            self._send(week, is_json=is_json)
            return
        if query:
            self.update_index()
        with consistent_reads():
            digest = digest_named(
                week, known_tracker(tracker), query, users_version(options["gcc"])
            )
            self._print(digest, JSON if is_json else options["format"], is_whole=options["all"])

    def _print(self, digest: AnyDigest, form: str, *, is_whole: bool) -> None:
        if form == JSON:
            from bugarchive.web.reports.digest_schemas import digest_out  # Ninja is slow to import.

            self.say_json(digest_out(digest).model_dump())
        else:
            document = document_of(digest, is_whole=is_whole)
            self.say(FORMS[form](document, settings.PUBLIC_URL).rstrip())

    def _send(self, week: str | None, *, is_json: bool) -> None:
        self.update_index()
        mailing = send_digests(week)
        if is_json:
            self.say_json(asdict(mailing))
        else:
            self.say(_summary(mailing))
        if mailing.sent and not week and not mail_dates(chosen_tracker(None)):
            self.warn("no mail in the archive has a date, so the undated digest was sent")
        if mailing.sent and not settings.PUBLIC_URL:
            self.warn("BUGARCHIVE_URL is not set, so the mail has no one-click unsubscribe link")
        for edition, reason in mailing.waiting.items():
            self.warn(f"{edition} waits, and a later run sends it whole. {reason}")
        for failure in mailing.failures:
            self.warn(f"{failure.edition} was not sent to {failure.address}: {failure.reason}")
        if mailing.failures:
            self.fail(f"{len(mailing.failures):,} not sent; the next run tries again", 1)


def _summary(mailing: Mailing) -> str:
    if mailing == Mailing():
        return "Nobody is subscribed. Add someone with: bugarchive subscribe ADDRESS"
    held = f", {mailing.held:,} left to another run" if mailing.held else ""
    held += f", {mailing.skipped:,} skipped as quiet" * bool(mailing.skipped)
    held += f"; waiting for mail: {', '.join(mailing.waiting)}" * bool(mailing.waiting)
    failed = len(mailing.failures)
    return f"{mailing.sent:,} sent, {mailing.already_sent:,} already sent, {failed:,} failed{held}"
