"""The ranked bugs with their fixes, weighed once more by whether the user's compiler has those."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.branches import BranchRow, BranchState, branch_tables
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.gcc.versions import Version
from bugarchive.matching.crash_query import CrashQuery
from bugarchive.matching.fixes import Answer, BranchFix, Standing, answer_for, branch_fixes
from bugarchive.matching.ranking import Ranked, rank

MOST_RESULTS = 10
BUGS_WITH_FIXES_READ = 16
# A compiler that has a bug's fix and still crashes there has most likely met another bug.
ODDS_IF_FIXED_IN_IT = 0.05
# Nobody backports a fix to a branch that lacks the bug.
ODDS_IF_BACKPORTED_SINCE = 2.5


@dataclass(frozen=True, slots=True)
class Result:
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


def best_results(question: CrashQuery) -> tuple[Result, ...]:
    ranked = rank(question, BUGS_WITH_FIXES_READ)
    if not ranked:
        return ()
    tables = branch_tables([each.bug for each in ranked])
    results = [_result(each, tables[each.bug.key], question.version) for each in ranked]
    total = 1 + sum(
        new.likelihood - old.likelihood for new, old in zip(results, ranked, strict=True)
    )
    best = sorted(results, key=lambda result: -result.likelihood)[:MOST_RESULTS]
    return tuple(replace(result, likelihood=result.likelihood / total) for result in best)


def _result(ranked: Ranked, table: Sequence[BranchRow], version: Version | None) -> Result:
    bug, row = ranked.bug, ranked.best.row
    fixes = branch_fixes(bug, table) if bug.tracker == GCC_TRACKER else []
    answer = answer_for(bug, fixes, version)
    if ranked.missing_original:
        lacks = f"a duplicate of bug {ranked.missing_original}, on which the archive has no mail"
        answer = Answer(Standing.UNKNOWN, lacks)
    reasons, odds = ranked.reasons, 1.0
    if answer.standing is Standing.HAS_FIX:
        reasons, odds = (*reasons, "but your compiler already has its fix"), ODDS_IF_FIXED_IN_IT
    elif answer.standing is Standing.LACKS_FIX and version and _is_fixed_on(version.branch, fixes):
        reasons, odds = (*reasons, "its fix came after your release"), ODDS_IF_BACKPORTED_SINCE
    return Result(
        bug=bug,
        reasons=tuple(sorted(reasons, key=lambda reason: reason.startswith("but "))),
        comment=row.comment if row.key == bug.key else "",
        likelihood=ranked.likelihood * odds,
        is_singled_out=odds > 1 or (odds == 1 and ranked.is_singled_out),
        duplicates=ranked.duplicates,
        branches=tuple(fixes),
        answer=answer,
    )


def _is_fixed_on(branch: str, fixes: list[BranchFix]) -> bool:
    return any(fix.branch == branch and fix.state is BranchState.FIXED for fix in fixes)
