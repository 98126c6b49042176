"""Is this crash a known bug, and is it fixed in my compiler?"""

from dataclasses import dataclass

from bugarchive.archive.keys import tracker_host
from bugarchive.errors import UserError
from bugarchive.fold.crashes import crash_fact
from bugarchive.gcc.crashes import (
    Cause,
    Crash,
    architectures_in,
    compiler_in,
    crash_in_summary,
    crashes_in_paste,
    find_crashes,
    is_checkpoint,
)
from bugarchive.gcc.failures import failures_in_paste
from bugarchive.gcc.versions import Version, read_version, users_version
from bugarchive.matching.crash_query import CrashQuery
from bugarchive.matching.failures import FailureMatch, match_failures
from bugarchive.matching.results import Result, best_results, unsure
from bugarchive.matching.verdicts import HEADLINES, WHAT_TO_PASTE, Verdict, advice_for, leads_of

MAX_LOG_BYTES = 24 * 1024 * 1024
LONGEST_TARGET = 100
COMPRESSED = (b"\x1f\x8b", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh9", b"PK\x03\x04")
LEAST_LIKELIHOOD = 0.6


class LogTooLarge(UserError):
    def __init__(self) -> None:
        super().__init__(
            f"the log is larger than {MAX_LOG_BYTES >> 20} MB: give the part around the crash, "
            "such as its last few thousand lines"
        )


@dataclass(frozen=True, slots=True)
class CrashMatch:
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
    """`verdict`, `headline`, `advice` and `results` are those of the first crash."""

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
    given, host = users_version(gcc), tracker_host(tracker) if tracker else None
    crashes = crashes_in_paste(text)
    failures = failures_in_paste(text)
    logged = compiler_in(text if crashes or failures else "")
    logged_version = read_version(logged.version)
    version = given or logged_version or read_version(usual_gcc)
    target = (target or "").strip()[:LONGEST_TARGET] or logged.target
    matches = tuple(_match_crash(crash, version, target, host) for crash in crashes)
    return LogMatch(
        matches, version, logged_version, target, match_failures(failures, version, host)
    )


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
    if len(content) > MAX_LOG_BYTES:
        raise LogTooLarge
    if content.startswith(COMPRESSED):
        raise UserError("the log is compressed: unpack it first")
    # Without its NULs, the UTF-16 that PowerShell saves reads as well as any other log.
    return content.replace(b"\0", b"").decode(errors="replace")


def _match_crash(
    crash: Crash, version: Version | None, target: str | None, tracker: str | None
) -> CrashMatch:
    # A crash in gcc/config/i386/ names its target by itself.
    architectures = architectures_in(target or (crash.file or "").rpartition("/")[0])
    question = CrashQuery(crash_fact(crash), is_checkpoint(crash), version, architectures, tracker)
    # A plugin is often loaded and innocent, so its crashes are still looked up.
    results = best_results(question) if crash.cause in (None, Cause.PLUGIN) else ()
    verdict = _verdict(question, results)
    if crash.cause and verdict is not Verdict.MATCHES:
        verdict = Verdict.NOT_A_COMPILER_BUG
    leads = leads_of(crash) if verdict is Verdict.TOO_LITTLE_EVIDENCE else ()
    advice = advice_for(verdict, crash, has_version=version is not None)
    sure = results[: verdict is Verdict.MATCHES]
    return CrashMatch(crash, verdict, advice, leads, (*sure, *map(unsure, results[len(sure) :])))


def _verdict(question: CrashQuery, results: tuple[Result, ...]) -> Verdict:
    if question.crash.site is None:
        return Verdict.TOO_LITTLE_EVIDENCE
    if not results:
        return Verdict.NO_MATCH
    is_sure = results[0].is_singled_out and results[0].likelihood >= LEAST_LIKELIHOOD
    return Verdict.MATCHES if is_sure else Verdict.SAME_PLACE
