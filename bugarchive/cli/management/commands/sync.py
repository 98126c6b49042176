"""`bugarchive sync`: follow a list."""

import getpass
import os
import re
import sys
import time
from contextlib import suppress
from dataclasses import asdict
from datetime import UTC, datetime
from typing import Any

from django.core.management import CommandParser
from django.db import OperationalError, connection

from bugarchive.archive.ingest.git_sync import followed_repository
from bugarchive.archive.ingest.run import Ingest
from bugarchive.archive.ingest.sync import mirrors_folder, pause_after, pull, remembered_url
from bugarchive.archive.workers import keeping_workers
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.following_git import describe_commits, pull_commits
from bugarchive.cli.ingesting import describe, fold_and_index
from bugarchive.cli.progress import status_line
from bugarchive.errors import UserError
from bugarchive.sources.addresses import PASSWORD_VARIABLE, ImapAddress, parse_address
from bugarchive.sources.following import ServerBusyError, Source
from bugarchive.sources.imap import ImapFolder, LoginRefusedError
from bugarchive.sources.inbox import Inbox

INTERVAL = re.compile(r"([0-9]{1,5}(?:\.[0-9]{1,3})?) ?(s|sec|m|min|h|d)")
SECONDS = {"s": 1, "m": 60, "h": 3600, "d": 86400}
MONTH = re.compile(r"[0-9]{4}-[0-9]{2}")
# A round waits out a short Retry-After, a few times. A longer one ends the round.
LONGEST_BUSY_WAIT_SECONDS = 60
BUSY_WAITS = 3


class Command(ArchiveCommand):
    help = "Fetch new mail from a public-inbox or an IMAP folder."
    example = (
        "bugarchive sync https://inbox.sourceware.org/gcc-bugs/ --since 2026-01-01\n"
        "bugarchive sync --every 5m\n"
        "bugarchive sync imaps://ada@mail.example.org/gcc-bugs"
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("url", nargs="?", metavar="URL", help="default: the one used last")
        parser.add_argument("--every", metavar="INTERVAL", help="keep going, as in 30s, 5m or 2h")
        parser.add_argument("--since", metavar="DATE", help="leave older mail for a later sync")
        parser.add_argument("--json", action="store_true", help="print the counts as JSON")

    def handle(
        self, *, url: str | None, every: str | None, since: str | None, json: bool, **_: Any
    ) -> None:
        interval = None if every is None else _seconds(every)
        self.since = None if since is None else _moment(since)
        self.as_json = json
        source = _open(remembered_url() if url is None else url)
        if interval is not None:
            self._follow(source, interval)
        elif unreadable := self._sync(source, always_report=True):
            raise UserError(f"{unreadable:,} of the messages could not be read")

    def _follow(self, source: Source, interval: float) -> None:
        failures, is_first = 0, True
        while True:
            self._freshen_repository()
            try:
                self._sync(source, always_report=is_first)
                failures, is_first, pause = 0, False, interval
            except (LoginRefusedError, BrokenPipeError):
                raise
            except (UserError, OSError, OperationalError) as error:
                failures += 1
                asked = error.seconds if isinstance(error, ServerBusyError) else 0
                pause = max(pause_after(failures, interval), asked)
                self.warn(f"{' '.join(str(error).split())} (trying again in {pause:g} s)")
            connection.close()  # The database server may restart while we sleep.
            time.sleep(pause)

    @keeping_workers()
    def _freshen_repository(self) -> None:
        """A repository that fails must not hold up the mail. The next round tries it again."""
        try:
            counts = pull_commits(None) if followed_repository() else None
        except (UserError, OSError, OperationalError) as error:
            self.warn(f"sync-git: {' '.join(str(error).split())}")
        else:
            if counts and (counts.new or counts.dropped) and not self.as_json:
                self.say(describe_commits(counts))
                self.stdout.flush()

    @keeping_workers()
    def _sync(self, source: Source, *, always_report: bool) -> int:
        run = Ingest()
        try:
            self._pull(source, run)
        except UserError:
            fold_and_index(run)  # What came before the failure is worth showing.
            raise
        finally:
            for problem in run.unreadable:
                self.warn(f"{problem.origin}: {problem.reason}")
        counts = fold_and_index(run)
        if self.as_json:
            self.say_json(asdict(counts))
        elif counts.read or run.removed or always_report:
            withdrawn = f", {run.removed:,} withdrawn by the list" if run.removed else ""
            self.say(describe(counts) + withdrawn)
        self.stdout.flush()
        return len(run.unreadable)

    def _pull(self, source: Source, run: Ingest) -> None:
        for waits in range(BUSY_WAITS + 1):
            try:
                with status_line() as on_status:
                    pull(source, run, self.since, on_status)
                return
            except ServerBusyError as busy:
                if waits == BUSY_WAITS or busy.seconds > LONGEST_BUSY_WAIT_SECONDS:
                    raise
                self.warn(f"{busy} Waiting.")
                time.sleep(busy.seconds)


def _open(url: str) -> Source:
    address = parse_address(url)
    if isinstance(address, ImapAddress):
        return ImapFolder(address, _password(address))
    return Inbox(address.url, mirrors_folder())


def _password(address: ImapAddress) -> str:
    password = os.environ.get(PASSWORD_VARIABLE)
    if not password and sys.stdin.isatty():
        with suppress(EOFError):
            password = getpass.getpass(f"Password of {address.user} at {address.host}: ")
    if not password:
        raise UserError(f"IMAP needs a password: set {PASSWORD_VARIABLE}")
    return password


def _seconds(text: str) -> float:
    match = INTERVAL.fullmatch(text.strip().lower())
    if not match or not float(match[1]):
        raise UserError(f"--every {text!r} is no interval: give a unit, as in 30s, 5m, 2h or 1d")
    return float(match[1]) * SECONDS[match[2][0]]


def _moment(text: str) -> datetime:
    text = text.strip()
    try:
        moment = datetime.fromisoformat(f"{text}-01" if MONTH.fullmatch(text) else text)
    except ValueError:
        raise UserError(f"--since {text!r} is no date: write it as 2026-01-31") from None
    moment = moment.replace(tzinfo=moment.tzinfo or UTC)
    if moment > datetime.now(UTC):
        raise UserError(f"--since {text} is in the future")
    return moment
