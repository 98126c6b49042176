"""A match as JSON, for the API and for `bugarchive match --json`."""

from ninja import Field, Schema
from pydantic import AliasChoices

from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.gcc.answer.branches import BranchState
from bugarchive.gcc.crashes import Cause, CrashKind
from bugarchive.gcc.failures import FailureKind
from bugarchive.links import bug_path
from bugarchive.matching import (
    BranchFix,
    CrashMatch,
    FailureMatch,
    FailureVerdict,
    LogMatch,
    Result,
    Verdict,
)
from bugarchive.web.api.answers import AnswerOut, answer_out
from bugarchive.web.api.workarounds import WorkaroundOut, workarounds_out


class BranchFixOut(Schema):
    branch: str
    state: BranchState
    release: str | None = Field(description="The first release with the fix, where that is known")
    commits: list[str]
    text: str


class MatchedBugOut(Schema):
    id: int
    tracker: str
    url: str
    summary: str | None
    component: str | None
    status: str | None
    resolution: str | None
    state: str = Field(description="Status and resolution in words")
    reasons: list[str]
    likelihood: float = Field(description="The estimated chance that the crash is this bug")
    duplicates: list[int] = Field(description="Its duplicates that show this crash")
    branches: list[BranchFixOut]
    answer: AnswerOut = Field(description="What follows if, and only if, the crash is this bug")
    workarounds: list[WorkaroundOut]


class PastedCrashOut(Schema):
    message: str
    function: str | None
    file: str | None
    line: int | None
    pass_name: str | None = Field(
        serialization_alias="pass", validation_alias=AliasChoices("pass_name", "pass")
    )
    frames: list[str]
    error: str | None
    kind: CrashKind
    cause: Cause | None = Field(description="A sign that the fault lies outside GCC")
    source: str | None
    verdict: Verdict
    explanation: str
    advice: list[str]
    leads: list[str]
    results: list[MatchedBugOut]


class PastedFailureOut(Schema):
    kind: FailureKind = Field(description="A warning that -Werror made fatal is still a warning")
    flag: str | None = Field(description="-Wrestrict, also for -Werror=restrict")
    message: str
    signature: str = Field(description="Equal for the same failure in any project")
    is_fatal: bool
    source: str | None
    chain: list[str] = Field(description="The library's functions that led there, innermost first")
    count: int = Field(description="How often the log has it, among its first 5,000 or so")
    verdict: FailureVerdict
    explanation: str
    advice: list[str]
    results: list[MatchedBugOut]


class MatchOut(Schema):
    verdict: Verdict = Field(description="Of the first crash, as are `advice` and `results`")
    explanation: str
    advice: list[str]
    gcc: str | None = Field(description="The version that was given, or else found in the log")
    target: str | None
    crashes: list[PastedCrashOut]
    failures: list[PastedFailureOut] = Field(description="What stopped the build comes first")
    results: list[MatchedBugOut]


def match_out(match: LogMatch) -> MatchOut:
    crashes = [_crash_out(each) for each in match.crashes]
    return MatchOut(
        verdict=match.verdict,
        explanation=match.headline,
        advice=list(match.advice),
        gcc=str(match.version) if match.version else None,
        target=match.target,
        crashes=crashes,
        failures=[_failure_out(each) for each in match.failures],
        results=crashes[0].results if crashes else [],
    )


def _crash_out(match: CrashMatch) -> PastedCrashOut:
    crash = match.crash
    return PastedCrashOut(
        message=crash.message,
        function=crash.function,
        file=crash.file,
        line=crash.line,
        pass_name=crash.pass_name,
        frames=list(crash.frames),
        error=crash.error,
        kind=crash.kind,
        cause=crash.cause,
        source=crash.source,
        verdict=match.verdict,
        explanation=match.headline,
        advice=list(match.advice),
        leads=list(match.leads),
        results=[matched_bug_out(result) for result in match.results],
    )


def _failure_out(match: FailureMatch) -> PastedFailureOut:
    failure = match.failure
    return PastedFailureOut(
        kind=failure.kind,
        flag=failure.flag,
        message=failure.message,
        signature=failure.signature,
        is_fatal=failure.is_fatal,
        source=failure.source,
        chain=list(failure.chain),
        count=failure.count,
        verdict=match.verdict,
        explanation=match.headline,
        advice=list(match.advice),
        results=[matched_bug_out(result) for result in match.results],
    )


def matched_bug_out(result: Result) -> MatchedBugOut:
    bug, answer = result.bug, result.answer
    return MatchedBugOut(
        id=bug.number,
        tracker=bug.tracker,
        url=bug_path(bug.tracker, bug.number, result.comment),
        summary=bug.summary and hide_addresses(bug.summary),
        component=bug.component,
        status=bug.status,
        resolution=bug.resolution,
        state=bug.state_words,
        reasons=[hide_addresses(reason) for reason in result.reasons],
        likelihood=round(result.likelihood, 2),
        duplicates=[duplicate.number for duplicate in result.duplicates],
        branches=[_branch_out(fix) for fix in result.branches],
        answer=answer_out(answer, bug),
        workarounds=workarounds_out(result.workarounds),
    )


def _branch_out(fix: BranchFix) -> BranchFixOut:
    return BranchFixOut(
        branch=fix.branch,
        state=fix.state,
        release=str(fix.release) if fix.release else None,
        commits=[revision.label for revision in fix.revisions],
        text=fix.words,
    )
