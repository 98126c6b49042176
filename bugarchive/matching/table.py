"""Many logs as one table: each different failure, its known bug, and the logs that show it."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

from bugarchive.fold.crashes import crash_fact
from bugarchive.gcc.crashes import Crash, CrashKind, general_message
from bugarchive.gcc.crashes.signature import SITE_ENDING
from bugarchive.gcc.failures import BuildFailure, FailureKind
from bugarchive.gcc.versions import Version
from bugarchive.matching.failures import FailureMatch, match_failure
from bugarchive.matching.logs import BatchTooLarge, LogBatch, LogReading, first_of_each_file
from bugarchive.matching.match import CrashMatch, Hints, match_crash
from bugarchive.matching.results import Result
from bugarchive.matching.verdicts import SYSTEM_HEADER
from bugarchive.sources.unpacking import Unreadable

MOST_FAILURES_OF_A_LOG = 3
FRAMES_NAMED = 3
CRASH = "crash"


@dataclass(frozen=True, slots=True)
class LogGroup:
    """One row: the logs that fail alike under one compiler. `match` is that of the first."""

    kind: str
    signature: str
    version: Version | None
    match: CrashMatch | FailureMatch
    logs: tuple[str, ...]

    @property
    def known_bug(self) -> Result | None:
        return self.match.results[0] if self.match.verdict == "matches" else None


@dataclass(frozen=True, slots=True)
class LogTable:
    """The groups, most logs first. `unexplained` are the logs in which no failure was found."""

    logs: int
    groups: tuple[LogGroup, ...]
    unexplained: tuple[str, ...]
    unreadable: tuple[Unreadable, ...]


@dataclass(frozen=True, slots=True)
class _Lookup:
    """One crash or failure of one log, as it will be asked about."""

    log: LogReading
    subject: Crash | BuildFailure
    signature: str
    version: Version | None
    target: str | None

    @property
    def evidence(self) -> Hashable:
        """Equal where the match must be: all but the place in the user's code, mostly."""
        subject = self.subject
        if isinstance(subject, Crash):
            return crash_fact(subject), subject.cause, self.log.is_cut, self.version, self.target
        return replace(subject, line=None, count=1), self.version


def match_logs(batch: LogBatch, hints: Hints, *, most_lookups: int | None = None) -> LogTable:
    """Logs share a row if their failure has one signature, or matches one bug."""
    hints.check_tracker()
    lookups = _with_versions_shared([each for log in batch.readings for each in _of(log, hints)])
    asked = {each.evidence: each for each in reversed(lookups)}
    if most_lookups is not None and len(asked) > most_lookups:
        raise BatchTooLarge(
            f"the logs show more than the limit of {most_lookups:,} different failures"
        )
    matches = {evidence: _match(each, hints.tracker) for evidence, each in asked.items()}
    firsts: dict[Hashable, LogGroup] = {}
    logs: dict[Hashable, dict[str, None]] = defaultdict(dict)
    for each in lookups:
        kind = CRASH if isinstance(each.subject, Crash) else each.subject.kind.value
        group = LogGroup(kind, each.signature, each.version, matches[each.evidence], ())
        known = group.known_bug
        # Every build has warnings. One that stopped nothing is news only as a known bug.
        if known or isinstance(each.subject, Crash) or each.subject.is_fatal:
            key = (kind, known.bug.key if known else each.signature, each.version)
            firsts.setdefault(key, group)
            logs[key][each.log.name] = None
    groups = [replace(group, logs=tuple(logs[key])) for key, group in firsts.items()]
    groups.sort(key=lambda group: (-len(group.logs), group.kind != CRASH, group.signature))
    explained = {name for group in groups for name in group.logs}
    # Its failure may be in the part that was lost.
    explained |= {each.origin for each in batch.unreadable}
    unexplained = tuple(log.name for log in batch.readings if log.name not in explained)
    return LogTable(len(batch.readings), tuple(groups), unexplained, batch.unreadable)


def crash_signature(crash: Crash) -> str:
    """One line that is equal for the same crash in any project and any release."""
    if crash.function or crash.file:
        detail = SITE_ENDING.sub("", crash.message)
        place = (crash.function and f"in {crash.function}", crash.file and f"at {crash.file}")
        words = f"{detail} {', '.join(filter(None, place))}".strip()
    else:
        words = general_message(crash.message)
    if crash.error:
        words += f" after “{general_message(crash.error)}”" + f" ({crash.insn})" * bool(crash.insn)
    if crash.pass_name:
        words += f", during {crash.pass_name}"
    if callers := [name for name in crash.frames if name != crash.function][:FRAMES_NAMED]:
        return f"{words} via {', '.join(callers)}".strip()
    if crash.kind is CrashKind.SIGNAL:
        # With no frames, these are all that tell one segfault from another.
        in_header = SYSTEM_HEADER.search(crash.source or "")
        header = (crash.source or "").replace("\\", "/").rpartition("/")[2]
        words += (
            f", at {header}" if in_header else f", in {crash.front_end}" * bool(crash.front_end)
        )
    return words


def _of(log: LogReading, hints: Hints) -> Iterator[_Lookup]:
    version, target = hints.version_for(log), hints.target_for(log)
    for crash in log.crashes:
        yield _Lookup(log, crash, crash_signature(crash), version, target)
    fatal = [each for each in first_of_each_file(log.failures) if not _follows_crash(each, log)]
    # Only a warning with a library's chain can be singled out.
    warnings = [] if log.crashes else [each for each in log.failures if each.chain]
    for failure in (fatal or warnings)[:MOST_FAILURES_OF_A_LOG]:
        yield _Lookup(log, failure, failure.signature, version, target)


def _follows_crash(failure: BuildFailure, log: LogReading) -> bool:
    """With -pipe, the assembler complains of the half file that a dead compiler left it."""
    is_piped = failure.kind is FailureKind.ASSEMBLER and failure.file == "{standard input}"
    return is_piped and bool(log.crashes)


def _with_versions_shared(lookups: list[_Lookup]) -> list[_Lookup]:
    """A log that names no compiler joins those with its failure, if they all name the same."""
    named: dict[str, set[Version]] = defaultdict(set)
    for each in lookups:
        if each.version:
            named[each.signature].add(each.version)
    agreed = {
        signature: versions.pop() for signature, versions in named.items() if len(versions) == 1
    }
    return [replace(each, version=each.version or agreed.get(each.signature)) for each in lookups]


def _match(lookup: _Lookup, tracker: str | None) -> CrashMatch | FailureMatch:
    subject, version = lookup.subject, lookup.version
    if isinstance(subject, Crash):
        return match_crash(subject, version, lookup.target, tracker, is_cut=lookup.log.is_cut)
    return match_failure(subject, version, tracker)
