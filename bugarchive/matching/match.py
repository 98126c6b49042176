"""Is this crash a known bug, and is it fixed in my compiler?"""

from dataclasses import dataclass

from bugarchive.archive.keys import tracker_host
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.lookup import known_tracker
from bugarchive.errors import UserError
from bugarchive.fold.crashes import crash_fact
from bugarchive.gcc.crashes import (
    Cause,
    Crash,
    architectures_in,
    crash_in_summary,
    find_crashes,
    is_checkpoint,
)
from bugarchive.gcc.versions import Version, read_version, users_version
from bugarchive.matching.crash_query import CrashQuery
from bugarchive.matching.failures import FailureMatch, match_failure
from bugarchive.matching.logs import LogBatch, LogReading, read_log
from bugarchive.matching.present import archives_year
from bugarchive.matching.results import Result, best_results, unsure
from bugarchive.matching.verdicts import HEADLINES, WHAT_TO_PASTE, Verdict, advice_for, leads_of

MAX_LOG_BYTES = 24 * 1024 * 1024
LONGEST_TARGET = 100
COMPRESSED = (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh9", b"PK\x03\x04")
LEAST_LIKELIHOOD = 0.6
LEAST_BY_YEARS = 0.75
MOST_FOR_RIVALS = 0.02


class LogTooLarge(UserError):
    """More was sent at once than a site takes."""

    def __init__(self) -> None:
        super().__init__(
            f"the log is larger than {MAX_LOG_BYTES >> 20} MB: compress it, or give the part "
            "around the failure, or use bugarchive match --server"
        )


@dataclass(frozen=True, slots=True)
class CrashMatch:
    """One crash of a log, with the bugs that may explain it and what to do next."""

    crash: Crash
    verdict: Verdict
    advice: tuple[str, ...]
    leads: tuple[str, ...]
    results: tuple[Result, ...]

    @property
    def headline(self) -> str:
        return HEADLINES[self.verdict]


@dataclass(frozen=True, slots=True)
class LogMatch:
    """All that one log matches. The verdict and what goes with it are its first crash's."""

    crashes: tuple[CrashMatch, ...]
    version: Version | None
    logged_version: Version | None
    target: str | None
    failures: tuple[FailureMatch, ...] = ()

    @property
    def verdict(self) -> Verdict:
        return self.crashes[0].verdict if self.crashes else Verdict.NO_CRASH_FOUND

    @property
    def headline(self) -> str:
        return HEADLINES[self.verdict]

    @property
    def advice(self) -> tuple[str, ...]:
        if self.crashes:
            return self.crashes[0].advice
        return () if self.failures else (WHAT_TO_PASTE,)

    @property
    def results(self) -> tuple[Result, ...]:
        return self.crashes[0].results if self.crashes else ()


@dataclass(frozen=True, slots=True)
class Hints:
    """What the user says of the compiler, which overrules a log. A log overrules `usual`."""

    version: Version | None = None
    target: str | None = None
    tracker: str | None = None
    """A host. None asks all trackers."""
    usual: Version | None = None

    @classmethod
    def given(
        cls, gcc: str | None, target: str | None, tracker: str | None, usual: str | None = None
    ) -> "Hints":
        """From what was typed. Raises UserError."""
        host = tracker_host(tracker) if tracker else None
        target = (target or "").strip()[:LONGEST_TARGET] or None
        return cls(users_version(gcc), target, host, read_version(usual))

    def check_tracker(self) -> None:
        """A mistyped one would make every failure unknown. Only this needs an archive."""
        if self.tracker:
            known_tracker(self.tracker)

    def version_for(self, log: LogReading) -> Version | None:
        return self.version or _logged_version(log) or self.usual

    def target_for(self, log: LogReading) -> str | None:
        return self.target or log.compiler.target


def match_log(
    text: str,
    *,
    gcc: str | None = None,
    target: str | None = None,
    tracker: str | None = None,
    usual_gcc: str | None = None,
) -> LogMatch:
    """`gcc` and `target` overrule what the log says, and the log overrules `usual_gcc`.

    All trackers are asked, unless `tracker` names one.
    """
    hints = Hints.given(gcc, target, tracker, usual_gcc)
    return match_single(LogBatch((read_log([text]),)), hints)


def match_single(batch: LogBatch, hints: Hints) -> LogMatch:
    """The match of a batch's only log."""
    hints.check_tracker()
    (log,) = batch.readings
    if batch.unreadable and not (log.crashes or any(each.is_fatal for each in log.failures)):
        # "No crash was found" would be a false all-clear for the part that was lost.
        raise UserError(f"{log.name}: {batch.unreadable[0].reason}")
    version, target = hints.version_for(log), hints.target_for(log)
    crashes = tuple(
        match_crash(crash, version, target, hints.tracker, is_cut=log.is_cut)
        for crash in log.crashes
    )
    failures = tuple(match_failure(each, version, hints.tracker) for each in log.failures)
    return LogMatch(crashes, version, _logged_version(log), target, failures)


def _logged_version(log: LogReading) -> Version | None:
    return read_version(log.compiler.banner)


def looks_like_crash(text: str) -> bool:
    """True for what GCC printed. A few words such as "ICE in tsubst" are a search."""
    if text.lstrip().startswith('"'):
        return False
    # "virtual memory exhausted" alone is more likely a search than a diagnostic.
    if ":" in text and find_crashes(text):
        return True
    typed = crash_in_summary(text)
    return typed is not None and typed.function is not None and typed.line is not None


def log_text(content: bytes) -> str:
    """A plain log's bytes as text for `match_log`. `read_logs` takes any file."""
    if len(content) > MAX_LOG_BYTES:
        raise LogTooLarge
    if content.startswith(COMPRESSED):
        raise UserError("the log is compressed: unpack it first")
    # Without its NULs, the UTF-16 that PowerShell saves reads as well as any other log.
    return content.replace(b"\0", b"").decode(errors="replace")


def match_crash(
    crash: Crash, version: Version | None, target: str | None, tracker: str | None, *, is_cut: bool
) -> CrashMatch:
    """The known bugs for one crash. It `is_cut` if its ICE line is missing."""
    # A crash in gcc/config/i386/ names its target by itself.
    architectures = architectures_in(target or (crash.file or "").rpartition("/")[0])
    fact, present = crash_fact(crash), None if version else archives_year()
    question = CrashQuery(fact, is_checkpoint(crash), version, architectures, tracker, present)
    # A plugin is often loaded and innocent, so its crashes are still looked up.
    results = best_results(question) if crash.cause in (None, Cause.PLUGIN) else ()
    verdict = _verdict(question, results, is_cut=is_cut)
    if crash.cause and verdict is not Verdict.MATCHES:
        verdict = Verdict.NOT_A_COMPILER_BUG
    leads = leads_of(crash) if verdict is Verdict.TOO_LITTLE_EVIDENCE else ()
    advice = advice_for(verdict, crash, has_version=version is not None, is_cut=is_cut)
    sure = results[: verdict is Verdict.MATCHES]
    return CrashMatch(crash, verdict, advice, leads, (*sure, *map(unsure, results[len(sure) :])))


def _verdict(question: CrashQuery, results: tuple[Result, ...], *, is_cut: bool) -> Verdict:
    if question.crash.site is None or (is_cut and not results):
        return Verdict.TOO_LITTLE_EVIDENCE
    if not results:
        return Verdict.NO_MATCH if Bug.objects.exists() else Verdict.NO_MAIL
    return Verdict.MATCHES if _is_sure(question, results) and not is_cut else Verdict.SAME_PLACE


def _is_sure(question: CrashQuery, results: tuple[Result, ...]) -> bool:
    """A site and the years fit every bug filed there then, so they leave no room for a rival."""
    best, rivals = results[0], sum(each.likelihood for each in results[1:])
    if best.shares_detail:
        return best.is_singled_out and best.likelihood >= LEAST_LIKELIHOOD
    is_alone = rivals <= MOST_FOR_RIVALS and not question.is_checkpoint
    return best.is_singled_out and is_alone and best.likelihood >= LEAST_BY_YEARS
