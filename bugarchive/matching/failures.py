"""Is this warning, error, or assembler's or linker's failure a known bug of GCC?"""

from collections import defaultdict
from dataclasses import dataclass, replace
from enum import StrEnum
from math import exp

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.duplicates import HeldOriginal, originals_of
from bugarchive.archive.queries.lookup import bugs_by_key
from bugarchive.gcc.answer.wording import Standing
from bugarchive.gcc.failures import BuildFailure, FailureKind, plain_mistake
from bugarchive.gcc.versions import Version
from bugarchive.matching import verdicts
from bugarchive.matching.failure_candidates import FailureQuery, failure_candidates, failure_query
from bugarchive.matching.failure_evidence import Weighed, weigh
from bugarchive.matching.present import ASSUMES_MAINTAINED
from bugarchive.matching.results import Result, Suspect, answered, unsure

MOST_LISTED = 10
BUGS_ANSWERED = 20
# The score of all that the archive lacks: the user's own mistake, or a bug that nobody has filed.
SCORE_OF_NO_BUG = 13.0
LEAST_LIKELIHOOD = 0.6
RESOLVED_INVALID = -3.5
NOT_A_BUG = "reported before, and not a bug"
NOT_AFFECTED = -2.0
# The standings of a compiler that cannot have the bug.
SPARED = {
    Standing.HAS_FIX: "but your compiler already has its fix",
    Standing.PREDATES_BUG: "but your compiler is older than this bug",
}


class FailureVerdict(StrEnum):
    """How far the archive explains a failure."""

    MATCHES = "matches"
    SIMILAR = "similar"
    NO_MATCH = "no-match"
    NO_MAIL = "no-mail"


HEADLINES = {
    FailureVerdict.MATCHES: "This is probably a known bug",
    FailureVerdict.SIMILAR: "Known bugs read like this, but the code itself may be at fault",
    FailureVerdict.NO_MATCH: "No bug in this archive reads like this",
    FailureVerdict.NO_MAIL: verdicts.HEADLINES[verdicts.Verdict.NO_MAIL],
}
MISTAKE_HEADLINE = "This is most likely a mistake in the code or its build"
MAY_BE_YOURS = (
    "Most such messages read the same when GCC is right, so the code itself may be at fault. "
    "Compare it with each bug's test case, or try another compiler."
)
MAY_BE_NEW = (
    "The code itself may be at fault. If you are sure that it is not, try the newest release of "
    "GCC, and then report it with a small test case at https://gcc.gnu.org/bugs/."
)
ADVICE = {
    FailureVerdict.SIMILAR: (MAY_BE_YOURS,),
    FailureVerdict.NO_MATCH: (MAY_BE_NEW,),
    FailureVerdict.NO_MAIL: (verdicts.HOW_TO_FILL,),
}


@dataclass(frozen=True, slots=True)
class FailureMatch:
    """One failure of a log, with the bugs that may explain it and what to do next."""

    failure: BuildFailure
    verdict: FailureVerdict
    headline: str
    advice: tuple[str, ...]
    results: tuple[Result, ...] = ()


def match_failure(
    failure: BuildFailure, version: Version | None, tracker: str | None = None
) -> FailureMatch:
    """The known bugs for one failure. `tracker` is a host; None asks all trackers."""
    if mistake := plain_mistake(failure):
        return FailureMatch(failure, FailureVerdict.NO_MATCH, MISTAKE_HEADLINE, (mistake,))
    question = failure_query(failure, version)
    alike = filter(None, (weigh(question, each) for each in failure_candidates(question, tracker)))
    results = _results(sorted(alike, key=lambda each: (-each.score, -each.bug.key)), question)
    verdict = _verdict(results)
    assumed = (ASSUMES_MAINTAINED,) if results and version is None else ()
    said = (*ADVICE.get(verdict, ()), *_how_to_go_on(failure), *assumed)
    sure = results[: verdict is FailureVerdict.MATCHES]
    listed = (*sure, *map(unsure, results[len(sure) :]))
    return FailureMatch(failure, verdict, HEADLINES[verdict], said, listed)


def _verdict(results: tuple[Result, ...]) -> FailureVerdict:
    if not results:
        return FailureVerdict.NO_MATCH if Bug.objects.exists() else FailureVerdict.NO_MAIL
    is_sure = results[0].is_singled_out and results[0].likelihood >= LEAST_LIKELIHOOD
    return FailureVerdict.MATCHES if is_sure else FailureVerdict.SIMILAR


def _how_to_go_on(failure: BuildFailure) -> tuple[str, ...]:
    if failure.kind is FailureKind.WARNING and failure.is_fatal and failure.flag:
        return (f"With -Wno-error={failure.flag[2:]} it stays a warning, and the build goes on.",)
    return ()


def _results(weighed: list[Weighed], question: FailureQuery) -> tuple[Result, ...]:
    if not weighed:
        return ()
    suspects = _suspects(weighed, question)
    unread: list[Suspect] = []
    if question.version is None:  # Only a version lets a bug's answer change its place.
        suspects.sort(key=lambda each: -each.likelihood)
        suspects, unread = suspects[:MOST_LISTED], suspects[MOST_LISTED:]
    results = list(map(_by_its_answer, answered(suspects, question.version)))
    total = exp(SCORE_OF_NO_BUG) + sum(
        each.likelihood for some in (results, unread) for each in some
    )
    best_first = sorted(results, key=lambda result: -result.likelihood)[:MOST_LISTED]
    return tuple(replace(each, likelihood=each.likelihood / total) for each in best_first)


def _suspects(weighed: list[Weighed], question: FailureQuery) -> list[Suspect]:
    """The best bugs, each duplicate folded under its original. Likelihoods are not yet shares."""
    best = weighed[: 2 * BUGS_ANSWERED]
    originals = originals_of([each.bug.key for each in best])
    groups: dict[HeldOriginal, list[Weighed]] = defaultdict(list)
    for each in best:
        groups[originals[each.bug.key]].append(each)
    bugs = {each.bug.key: each.bug for each in best}
    bugs |= bugs_by_key({original.key for original in groups} - set(bugs))
    # An ingest may have removed an original since its link was read.
    return [
        _suspect(bugs[original.key], group, original.missing, question)
        for original, group in list(groups.items())[:BUGS_ANSWERED]
        if original.key in bugs
    ]


def _suspect(
    bug: Bug, group: list[Weighed], missing_original: int | None, question: FailureQuery
) -> Suspect:
    best = group[0]
    reasons = best.reasons(question)
    if best.bug != bug:
        reasons.append(f"as shown in its duplicate {best.bug.number}")
    is_no_bug = bug.resolution == "INVALID"
    return Suspect(
        bug=bug,
        reasons=(NOT_A_BUG, *reasons) if is_no_bug else tuple(reasons),
        comment=best.comment if best.bug == bug else "",
        likelihood=exp(best.score + RESOLVED_INVALID * is_no_bug),
        is_singled_out=not is_no_bug and any(each.singles_out for each in best.likeness),
        duplicates=tuple(each.bug for each in group if each.bug != bug),
        missing_original=missing_original,
    )


def _by_its_answer(result: Result) -> Result:
    if not (reason := SPARED.get(result.answer.standing)):
        return result
    return replace(
        result,
        reasons=(*result.reasons, reason),
        likelihood=result.likelihood * exp(NOT_AFFECTED),
        is_singled_out=False,
    )
