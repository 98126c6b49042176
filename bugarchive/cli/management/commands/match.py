"""`bugarchive match`: the known bugs for one build log, or a table for many."""

import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import CommandParser

from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.progress import status_line
from bugarchive.errors import UserError
from bugarchive.matching import Hints, LogBatch, Verdict, read_logs
from bugarchive.sources.following import Status
from bugarchive.sources.unpacking import Member, Unpacker, Unreadable

if TYPE_CHECKING:
    from bugarchive.web.matching.schemas import MatchOut
    from bugarchive.web.matching.tables import TableOut

EXIT_KNOWN_BUG, EXIT_UNKNOWN_CRASH, EXIT_OTHER_FAILURE = 3, 4, 5


class Command(ArchiveCommand):
    help = "Find the known bugs for the crashes, warnings and errors in build logs."
    example = (
        "make 2>&1 | bugarchive match - --gcc 13.2.0\n"
        "bugarchive match rebuild-logs.tar.zst --csv --server https://bugs.example.org"
    )

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file", metavar="PATH", help="a log, a folder or an archive, or - for standard input"
        )
        parser.add_argument("more", metavar="PATH", nargs="*", help="more of them")
        parser.add_argument("--gcc", metavar="VERSION", help="your GCC, if the log does not say")
        parser.add_argument("--target", help="such as aarch64-linux-gnu")
        parser.add_argument("--tracker", metavar="HOST", help="only this tracker's bugs")
        form = parser.add_mutually_exclusive_group()
        form.add_argument("--json", action="store_true", help="print the API's JSON")
        form.add_argument("--csv", action="store_true", help="print the table as CSV")
        parser.add_argument("--server", metavar="URL", help="ask this site, not a local archive")
        parser.add_argument(
            "--exit-status",
            action="store_true",
            help="exit with 3 for a known bug, 4 for an unknown crash, 5 for another failure",
        )

    def prepare(self) -> None:
        """With --server no archive is needed, which only `handle` knows."""

    def handle(self, *, file: str, more: list[str], server: str | None, **options: Any) -> None:
        # Ninja is slow to import, and `bugarchive --help` loads every command.
        from bugarchive.cli.remote import ask_site, site_address
        from bugarchive.web.matching.tables import batch_out

        if server is None:
            super().prepare()
        # A mistyped option is better refused before a long build than after it.
        typed = {name: options[name] for name in ("gcc", "target", "tracker")}
        hints, site = Hints.given(**typed), None if server is None else site_address(server)
        with status_line() as status:
            batch = _read(list(dict.fromkeys([file, *more])), status)
            batch = replace(batch, is_single=batch.is_single and not options["csv"])
            status(f"Looking up the failures of {len(batch.readings):,} logs")
            found = ask_site(site, batch, typed) if site else batch_out(batch, hints)
        for each in batch.unreadable:
            self.warn(f"{each.origin}: {each.reason}")
        self._print(found, options)
        if options["exit_status"] and (code := _exit_status(found) or bool(batch.unreadable)):
            self.stdout.flush()
            sys.exit(int(code))

    def _print(self, found: "MatchOut | TableOut", options: dict[str, Any]) -> None:
        from bugarchive.cli.match_text import match_lines, table_lines
        from bugarchive.web.matching.tables import TableOut, table_csv

        if options["json"]:
            self.say_json(found.model_dump(by_alias=True))
        elif not isinstance(found, TableOut):
            self.say("\n".join(match_lines(found)))
        elif options["csv"]:
            self.say(table_csv(found).removesuffix("\n"))
        else:
            self.say("\n".join(table_lines(found)))


def _read(paths: list[str], status: Status) -> LogBatch:
    logs = size = 0

    def advance(more_bytes: int) -> None:
        nonlocal size
        size += more_bytes
        status(f"Read {logs:,} logs, {size >> 20:,} MB")

    def members() -> Iterator[Member | Unreadable]:
        nonlocal logs
        unpacker = Unpacker(on_progress=advance)
        for path in paths:
            piped = unpacker.read_stream(sys.stdin.buffer, path) if path == "-" else None
            for member in piped or unpacker.read_path(Path(path)):
                yield member
                logs += 1

    if "" in paths:  # An unset variable of the shell, which Path takes for the working folder.
        raise UserError("a path is empty")
    return read_logs(members(), [str(Path(path)) for path in paths])


def _exit_status(found: "MatchOut | TableOut") -> int:
    """An unknown crash outweighs a known bug, and that any other failure."""
    from bugarchive.web.matching.tables import TableOut

    verdicts: list[tuple[bool, str]]
    if isinstance(found, TableOut):
        verdicts = [(group.kind == "crash", group.verdict) for group in found.groups]
    else:
        verdicts = [(True, crash.verdict) for crash in found.crashes]
        verdicts += [(False, failure.verdict) for failure in found.failures if failure.is_fatal]
    told = (Verdict.MATCHES, Verdict.NOT_A_COMPILER_BUG)
    if any(is_crash and verdict not in told for is_crash, verdict in verdicts):
        return EXIT_UNKNOWN_CRASH
    if any(verdict == Verdict.MATCHES for _, verdict in verdicts):
        return EXIT_KNOWN_BUG
    return EXIT_OTHER_FAILURE if verdicts else 0
