"""The ranked bugs with their fixes, weighed once more by whether the user's compiler has those."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bugarchive.archive.models import Bug, Workaround
from bugarchive.archive.queries.answers import Assessor
from bugarchive.archive.queries.workarounds import workarounds_of
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.gcc.answer.branches import BranchFix
from bugarchive.gcc.answer.wording import Answer, Standing
from bugarchive.gcc.versions import Version
from bugarchive.matching.crash_query import CrashQuery
from bugarchive.matching.ranking import Ranked, rank

MOST_RESULTS = 10
MOST_WORKAROUNDS = 3
BUGS_WITH_FIXES_READ = 16
# A compiler that has a bug's fix and still crashes there has most likely met another bug.
ODDS_IF_FIXED_IN_IT = 0.05
# The marker has been weighed already, and a culprit may only have woken an older bug.
ODDS_IF_OLDER_THAN_IT = 0.5
# Nobody backports a fix to a branch that lacks the bug.
ODDS_IF_BACKPORTED_SINCE = 2.5


@dataclass(frozen=True, slots=True)
class Result:
    """A bug that may explain a crash or a build failure, with what follows if it does."""

    bug: Bug
    reasons: tuple[str, ...]
    comment: str
    """The anchor of the bug's comment that shows the crash, or ""."""
    likelihood: float
    is_singled_out: bool
    """Whether more than a shared site speaks for it."""
    duplicates: tuple[Bug, ...]
    branches: tuple[BranchFix, ...]
    answer: Answer
    """What follows for the user's compiler if, and only if, the crash is this bug."""
    workarounds: tuple[Workaround, ...] = ()
    shares_detail: bool = False
    """Whether that is a rare part of the crash itself, and not only the bug's years."""


@dataclass(frozen=True, slots=True)
class Suspect:
    """A ranked bug, before its fixes are read. `Result` and `Ranked` explain the fields."""

    bug: Bug
    reasons: tuple[str, ...]
    comment: str
    likelihood: float
    is_singled_out: bool
    duplicates: tuple[Bug, ...]
    missing_original: int | None
    shares_detail: bool = False


def answered(suspects: Sequence[Suspect], version: Version | None) -> list[Result]:
    """Each with its fixes, its answer for `version`, and its and its duplicates' workarounds."""
    assessed = Assessor(version).assess(each.bug.key for each in suspects)
    helps = workarounds_of(bug for each in suspects for bug in (each.bug, *each.duplicates))
    results = []
    for each in suspects:
        bug = each.bug
        workarounds = [row for one in (bug, *each.duplicates) for row in helps[one.key]]
        results.append(
            Result(
                bug=bug,
                reasons=each.reasons,
                comment=each.comment,
                likelihood=each.likelihood,
                is_singled_out=each.is_singled_out,
                duplicates=each.duplicates,
                branches=assessed[bug.key].branches if bug.tracker == GCC_TRACKER else (),
                answer=assessed[bug.key].answer,
                workarounds=tuple(workarounds[:MOST_WORKAROUNDS]),
                shares_detail=each.shares_detail,
            )
        )
    return results


def best_results(question: CrashQuery) -> tuple[Result, ...]:
    # Only a version lets a bug's fix change its place.
    ranked = rank(question, BUGS_WITH_FIXES_READ if question.version else MOST_RESULTS)
    if not ranked:
        return ()
    suspects = [_suspect(each) for each in ranked]
    results = [_by_its_fix(each, question.version) for each in answered(suspects, question.version)]
    total = 1 + sum(
        new.likelihood - old.likelihood for new, old in zip(results, ranked, strict=True)
    )
    best = sorted(results, key=lambda result: -result.likelihood)[:MOST_RESULTS]
    return tuple(replace(result, likelihood=result.likelihood / total) for result in best)


def unsure(result: Result) -> Result:
    """The result with its fix stated as a condition: only a match may promise one."""
    answer = result.answer
    if answer.standing is not Standing.LACKS_FIX and not answer.cherry_pick:
        return result
    return replace(result, answer=replace(answer, text=f"only if this is your bug: {answer.text}"))


def _suspect(ranked: Ranked) -> Suspect:
    row = ranked.best.row
    return Suspect(
        bug=ranked.bug,
        reasons=ranked.reasons,
        comment=row.comment if row.key == ranked.bug.key else "",
        likelihood=ranked.likelihood,
        is_singled_out=ranked.is_singled_out,
        duplicates=ranked.duplicates,
        missing_original=ranked.missing_original,
        shares_detail=ranked.shares_detail,
    )


def _by_its_fix(result: Result, version: Version | None) -> Result:
    reasons, odds, standing = result.reasons, 1.0, result.answer.standing
    is_backported = version is not None and _is_fixed_on(version.branch, result.branches)
    if standing is Standing.HAS_FIX:
        reasons, odds = (*reasons, "but your compiler already has its fix"), ODDS_IF_FIXED_IN_IT
    elif standing is Standing.PREDATES_BUG:
        reasons, odds = (*reasons, "but your compiler is older than it"), ODDS_IF_OLDER_THAN_IT
    elif standing is Standing.LACKS_FIX and is_backported:
        reasons, odds = (*reasons, "its fix came after your release"), ODDS_IF_BACKPORTED_SINCE
    return replace(
        result,
        reasons=tuple(sorted(reasons, key=lambda reason: reason.startswith("but "))),
        likelihood=result.likelihood * odds,
        is_singled_out=odds > 1 or (odds == 1 and result.is_singled_out),
    )


def _is_fixed_on(branch: str, fixes: Sequence[BranchFix]) -> bool:
    return any(fix.branch == branch and fix.is_fixed for fix in fixes)
