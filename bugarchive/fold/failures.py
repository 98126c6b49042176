"""The build failures that a bug's comments show, and the terms that the bug is found by."""

from dataclasses import dataclass

from bugarchive.bugmail.notification import Field
from bugarchive.fold.timeline import Timeline
from bugarchive.gcc.failures import BuildFailure, FailureKind, failures_in_comment
from bugarchive.gcc.failures.terms import flags_in, key_terms, words_in

MOST_FAILURES_OF_A_BUG = 6
MOST_OF_A_COMMENT = 3
MOST_FUNCTIONS = 12
LONGEST_TERM = 200
# Bugzilla's keywords for bugs that can stop a build, and for bugs that do something else.
STOPPING_KEYWORDS = ("rejects-valid", "diagnostic", "link-failure", "assemble-failure", "build")
OTHER_KEYWORDS = ("missed-optimization", "wrong-", "ice-", "accepts-invalid", "documentation")


@dataclass(frozen=True, slots=True)
class FailureFact:
    """One row of the ReportedFailure table, which explains the fields."""

    comment: str
    kind: str
    flag: str | None
    message: str
    wording: str
    chain: tuple[str, ...]
    header: str | None
    notes: tuple[str, ...]
    file: str | None
    compiling: str | None
    language: str | None


def fold_failures(timeline: Timeline, *, has_crash: bool) -> tuple[FailureFact, ...]:
    """In the order of the comments. In a crash's report, errors only lead up to the crash."""
    facts: dict[str, FailureFact] = {}
    is_crash = has_crash and not _has_keyword(timeline, STOPPING_KEYWORDS)
    for comment in timeline.comments:
        if len(facts) >= MOST_FAILURES_OF_A_BUG:
            break
        for failure in failures_in_comment(comment.own_text())[:MOST_OF_A_COMMENT]:
            if not (is_crash and failure.kind is FailureKind.ERROR):
                facts.setdefault(failure.signature, _fact(failure, comment.anchor))
    return tuple(facts.values())[:MOST_FAILURES_OF_A_BUG]


def fold_terms(
    timeline: Timeline, failures: tuple[FailureFact, ...], *, has_crash: bool
) -> tuple[str, ...]:
    """The rows of the FailureTerm table: none for a bug that nothing ties to a failed build."""
    summary = timeline.state.get(Field.SUMMARY, "")
    terms = flags_in(summary)
    is_other = has_crash or _has_keyword(timeline, OTHER_KEYWORDS)
    if is_other and not (terms or failures or _has_keyword(timeline, STOPPING_KEYWORDS)):
        return ()
    terms |= words_in(summary)
    for failure in failures:
        terms |= key_terms(failure.flag, failure.wording, failure.chain)
    return tuple(sorted(term for term in terms if len(term) <= LONGEST_TERM))


def _has_keyword(timeline: Timeline, wanted: tuple[str, ...]) -> bool:
    keywords = timeline.state.get(Field.KEYWORDS, "")
    return any(keyword in keywords for keyword in wanted)


def _fact(failure: BuildFailure, anchor: str) -> FailureFact:
    chain = failure.chain
    half = MOST_FUNCTIONS // 2
    return FailureFact(
        comment=anchor,
        kind=failure.kind.value,
        flag=failure.flag,
        message=failure.message,
        wording=failure.wording,
        chain=chain if len(chain) <= MOST_FUNCTIONS else chain[:half] + chain[-half:],
        header=failure.header,
        notes=failure.notes[:2],
        file=failure.file,
        compiling=failure.compiling,
        language=failure.language,
    )
