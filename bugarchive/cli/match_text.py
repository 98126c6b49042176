"""A match, or a table of many logs, as plain text for the terminal."""

from collections.abc import Iterator
from textwrap import fill

from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.cli.bug_text import fallout_words
from bugarchive.web.matching.schemas import (
    MatchedBugOut,
    MatchOut,
    PastedCrashOut,
    PastedFailureOut,
)
from bugarchive.web.matching.tables import LogGroupOut, TableOut

WIDTH = 100
INDENT = " " * 9


def match_lines(match: MatchOut) -> Iterator[str]:
    if not (match.crashes or match.failures):
        yield f"{match.verdict}: {match.explanation}."
        yield from map(_wrapped, match.advice)
    parts = [*map(_crash_words, match.crashes), *map(_failure_words, match.failures)]
    for place, (words, found) in enumerate(parts):
        yield "\n" * bool(place) + words
        yield f"{found.verdict}: {found.explanation}{_for(match.gcc)}."
        leads = found.leads if isinstance(found, PastedCrashOut) else []
        yield from map(_wrapped, (*leads, *found.advice))
        for bug in found.results:
            yield f"\n{bug.id:>7}  {_title(bug)}"
            yield from _details(_about_fix(bug) | _about_match(bug))


def _crash_words(crash: PastedCrashOut) -> tuple[str, PastedCrashOut | PastedFailureOut]:
    words = (crash.source, crash.error, crash.message or "".join(crash.frames[:1]))
    return ": ".join(filter(None, words)), crash


def _failure_words(failure: PastedFailureOut) -> tuple[str, PastedCrashOut | PastedFailureOut]:
    words = ": ".join(filter(None, (failure.source, failure.kind, failure.message)))
    return words + f" [{failure.flag}]" * bool(failure.flag), failure


def table_lines(table: TableOut) -> Iterator[str]:
    known = sum(group.known_bug is not None for group in table.groups)
    yield (
        f"{_count(table.logs, 'log')}: {_count(len(table.groups), 'different failure')}, "
        f"{known} of them known"
    )
    for group in table.groups:
        yield f"\n{len(group.logs):>7}  {group.kind}: {group.signature}"
        yield from _details(_about_group(group))
    if table.unexplained:
        yield f"\n{len(table.unexplained):>7}  no failure was found"
        yield from _details({"logs": ", ".join(table.unexplained)})


def _about_group(group: LogGroupOut) -> dict[str, str]:
    logs = {"logs": ", ".join(group.logs)}
    if bug := group.known_bug:
        return {"matches": f"{bug.id} {_title(bug)}{_for(group.gcc)}", **_about_fix(bug), **logs}
    verdict = {group.verdict: f"{group.explanation}{_for(group.gcc)}."}
    return {**verdict, "perhaps": group.candidates, **logs}


def _about_fix(bug: MatchedBugOut) -> dict[str, str]:
    picks = " ".join(bug.answer.cherry_pick)
    return {
        "fix": bug.answer.text + (f"; cherry-pick {picks}" if picks else ""),
        "warning": "; ".join(
            fallout_words(e.blames, e.id, e.cherry_pick) for e in bug.answer.fallout
        ),
        "workaround": " ".join(
            f"{each.text} ({each.url.rpartition('/')[2]})" for each in bug.workarounds
        ),
    }


def _about_match(bug: MatchedBugOut) -> dict[str, str]:
    return {
        "branches": "; ".join(f"{fix.branch} {fix.text}" for fix in bug.branches),
        "why": "; ".join(bug.reasons),
        "duplicates": " ".join(map(str, bug.duplicates)),
    }


def _title(bug: MatchedBugOut) -> str:
    tracker = f"{bug.tracker}, " if bug.tracker != GCC_TRACKER else ""
    return f"{bug.summary or '(no summary)'}  ({tracker}{bug.state})"


def _details(details: dict[str, str]) -> Iterator[str]:
    return (_wrapped(f"{label}: {text}", INDENT) for label, text in details.items() if text)


def _wrapped(text: str, indent: str = "") -> str:
    return fill(
        text,
        WIDTH,
        initial_indent=indent,
        subsequent_indent=indent and indent + "  ",
        break_on_hyphens=False,
        break_long_words=False,
    )


def _for(gcc: str | None) -> str:
    return f" (for GCC {gcc})" if gcc else ""


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
