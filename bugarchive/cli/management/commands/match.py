import sys
from collections.abc import Iterator
from pathlib import Path
from textwrap import fill
from typing import Any

from django.core.management import CommandParser

from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.cli.base import ArchiveCommand
from bugarchive.cli.bug_text import workaround_words
from bugarchive.errors import UserError
from bugarchive.matching import MAX_LOG_BYTES, CrashMatch, FailureMatch, Result, log_text, match_log

WIDTH = 100
INDENT = " " * 9


class Command(ArchiveCommand):
    help = "Find the known bug for a crash, warning or error in a build log."
    example = "make 2>&1 | bugarchive match - --gcc 13.2.0"

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", metavar="FILE", help="the log, or - for standard input")
        parser.add_argument("--gcc", metavar="VERSION", help="your GCC, if the log does not say")
        parser.add_argument("--target", help="such as aarch64-linux-gnu")
        parser.add_argument("--tracker", metavar="HOST", help="only this tracker's bugs")
        parser.add_argument("--json", action="store_true", help="print the API's JSON")

    def handle(self, *, file: str, json: bool, **options: Any) -> None:
        hints = {name: options[name] for name in ("gcc", "target", "tracker")}
        # A mistyped option is better refused before a long build than after it.
        match_log("", **hints)
        match = match_log(log_text(_read(file)), **hints)
        if json:
            from bugarchive.web.matching.schemas import match_out  # Ninja is slow to import.

            self.say_json(match_out(match).model_dump(by_alias=True))
        elif match.crashes or match.failures:
            version = f" (for GCC {match.version})" if match.version else ""
            parts = [_crash(each, version) for each in match.crashes]
            parts += [_failure(each, version) for each in match.failures]
            self.say("\n\n".join(map("\n".join, parts)))
        else:
            self.say(f"{match.verdict}: {match.headline}.\n{fill(match.advice[0], WIDTH)}")


def _read(file: str) -> bytes:
    if file == "-":
        return sys.stdin.buffer.read(MAX_LOG_BYTES + 1)
    try:
        with Path(file).open("rb") as stream:
            return stream.read(MAX_LOG_BYTES + 1)
    except OSError as error:
        raise UserError(f"{file}: {error.strerror}") from error


def _crash(match: CrashMatch, version: str) -> Iterator[str]:
    crash = match.crash
    yield ": ".join(filter(None, (crash.source, crash.error, crash.message or crash.frames[0])))
    yield f"{match.verdict}: {match.headline}{version}."
    yield from (fill(sentence, WIDTH) for sentence in (*match.leads, *match.advice))
    for result in match.results:
        yield ""
        yield from map(hide_addresses, _result(result))


def _failure(match: FailureMatch, version: str) -> Iterator[str]:
    yield ": ".join(filter(None, (match.failure.source, match.failure.words)))
    yield f"{match.verdict}: {match.headline}{version}."
    yield from (fill(sentence, WIDTH, break_on_hyphens=False) for sentence in match.advice)
    for result in match.results:
        yield ""
        yield from map(hide_addresses, _result(result))


def _result(result: Result) -> Iterator[str]:
    bug, answer = result.bug, result.answer
    tracker = f"{bug.tracker}, " if bug.tracker != GCC_TRACKER else ""
    yield f"{bug.number:>7}  {bug.title}  ({tracker}{bug.state_words})"
    picks = " ".join(revision.label for revision in answer.cherry_pick)
    details = {
        "fix": answer.text + (f"; cherry-pick {picks}" if picks else ""),
        "workaround": " ".join(map(workaround_words, result.workarounds)),
        "branches": "; ".join(f"{fix.branch} {fix.words}" for fix in result.branches),
        "why": "; ".join(result.reasons),
        "duplicates": " ".join(str(duplicate.number) for duplicate in result.duplicates),
    }
    for label, text in details.items():
        if text:
            yield fill(
                f"{label}: {text}",
                WIDTH,
                initial_indent=INDENT,
                subsequent_indent=INDENT + "  ",
                break_on_hyphens=False,
            )
