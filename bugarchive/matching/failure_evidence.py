"""What speaks for and against a bug being the cause of a build failure.

Each weight is roughly the log of how much likelier its evidence is of the true bug than of another.
"""

import re
from collections.abc import Iterator, Set
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from bugarchive.archive.models import Bug, ReportedFailure
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.fold.crashes import SCRATCH_NAME
from bugarchive.gcc.failures import BuildFailure, FailureKind
from bugarchive.gcc.failures.masking import masked_message, plain_quotes
from bugarchive.gcc.failures.terms import LIBRARY_NAME, flags_in, words_in
from bugarchive.gcc.versions import branch_year
from bugarchive.gcc.years import year_filed, year_of
from bugarchive.matching.crash_query import Evidence
from bugarchive.matching.failure_candidates import FailureCandidate, FailureQuery
from bugarchive.matching.present import weight_of_age

SAME_CHAIN = 6.0
SAME_MESSAGE = 4.0
SAME_FLAG = 2.0
SAME_DETAILS = 2.0
SAME_CODE = 4.0
# A summary's words are far from independent, so each counts for a part of its rarity.
SUMMARY_WORD = 0.3
# What sort of bug it is: its language, and whether it is about a false complaint at all.
FITS = 1.0
MISFITS = -2.5
# Bugs are mostly met from the year before a release to two after it.
YEARS_BEFORE, YEARS_AFTER = 1.0, 2.0
EACH_YEAR_OUTSIDE = -0.6
MOST_FOR_YEARS = -4.0
LEAST_LIKENESS = 0.5
# A chain as short as operator[] calling nothing is shared by every misuse of that function.
SHORTEST_TELLING_CHAIN = 3

NUMBER = re.compile(r"\d+")
# The largest sizes that GCC prints for any negative length, and for the limit on objects.
USUAL_LIMITS = frozenset({2**63 - 1, *range(2**64 - 64, 2**64 + 1)})
IMPOSSIBLE_SIZE = 2**60
SAYS_IT_IS_FALSE = re.compile(
    r"""bogus | spurious | false
      | (?:wrong|incorrect|erroneous|invalid|unexpected)(?:ly)?[ ](?!code)
      | reject | fail(?:s|ed|ure)?\b
      | (?:n't|not|cannot)[ ](?:\w+[ ])?(?:compile|work|accept|build)
      | unwanted | triggers?|triggered | \berror\b""",
    re.VERBOSE | re.IGNORECASE,
)
SAYS_SOMETHING_ELSE = re.compile(
    r"""\bICE\b | internal[ ]compiler | segfault | accept(?:s|ed)?\b(?<!not[ ]accepted)
      | wrong[ -]code
      | \bmiss(?:ing|ed)[ ](?:\S+[ ])?(?:warn|-W|diagnos|optimi) | false[ -]negative | miscompil
      | (?:n't|not|no|fails?[ ]to|should)[ ](?:be[ ])?(?:warn|diagnos|reject)
        (?<!should[ ]not[ ]warn)
      | \[meta-bug\] | error[ ]message | (?:poor|confusing|unhelpful|improve|better)[ ]""",
    re.VERBOSE | re.IGNORECASE,
)
KEYWORDS = {
    FailureKind.WARNING: {"diagnostic", "false-positive"},
    FailureKind.ERROR: {"rejects-valid"},
    FailureKind.ASSEMBLER: {"assemble-failure"},
    FailureKind.LINKER: {"link-failure"},
}
LANGUAGE_OF_COMPONENT = {
    **{name: name for name in ("c", "fortran", "ada", "go", "d", "java", "modula2", "rust")},
    **{"c++": "c++", "libstdc++": "c++", "libfortran": "fortran", "libgcj": "java"},
}


@dataclass(frozen=True, slots=True)
class Weighed:
    """A bug with its evidence. `comment` is the anchor of the comment with the likest failure."""

    bug: Bug
    comment: str
    likeness: tuple[Evidence, ...]
    circumstances: tuple[Evidence, ...]

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return self.likeness + self.circumstances

    @property
    def score(self) -> float:
        return sum(each.weight for each in self.evidence)


def weigh(question: FailureQuery, candidate: FailureCandidate) -> Weighed:
    bug, failure = candidate.bug, question.failure
    compared = [(list(_against_report(failure, each)), each) for each in candidate.reports]
    shown, report = max(
        compared, key=lambda pair: sum(each.weight for each in pair[0]), default=([], None)
    )
    if not any(each.reason and each.weight > 0 for each in shown):
        shown, report = [], None
    likeness = (
        *shown,
        _flag(failure, bug, candidate.reports),
        *_summary(question, bug, is_shown=report is not None),
    )
    circumstances = (*_sort_of_bug(failure, bug, report), _years(question, bug))
    return Weighed(bug, report.comment if report else "", likeness, circumstances)


def _against_report(failure: BuildFailure, report: ReportedFailure) -> Iterator[Evidence]:
    likeness = _overlap(_phrases(failure.wording), _phrases(report.wording))
    is_same = failure.wording == report.wording
    if likeness >= LEAST_LIKENESS:
        yield Evidence(SAME_MESSAGE * likeness, f"{'the same' if is_same else 'a like'} message")
        yield _details(failure, report)
    elif failure.flag is None or failure.flag != report.flag:
        return
    yield _chain(failure, report)
    if is_same and _is_same_code(failure, report):
        yield Evidence(SAME_CODE, f"in the same code, {report.compiling}", singles_out=True)


def _details(failure: BuildFailure, report: ReportedFailure) -> Evidence:
    """The numbers, the library's names and the notes, which the wording leaves out."""
    ours, theirs = _particulars(failure.message), _particulars(report.message)
    ours |= {masked_message(note) for note in failure.notes[:2]}
    theirs |= {masked_message(note) for note in report.notes}
    share = _overlap(ours, theirs)
    return Evidence(SAME_DETAILS * share, "with the same details" * (share == 1))


def _chain(failure: BuildFailure, report: ReportedFailure) -> Evidence:
    if not (failure.chain and report.chain):
        if failure.header and failure.header == report.header:
            return Evidence(SAME_CHAIN / 2, f"in the same header, {failure.header}")
        return Evidence(-FITS if bool(failure.header) != bool(report.header) else 0)
    shared = [name for name in failure.chain if name in report.chain]
    if not shared:
        return Evidence(-FITS)
    way = shared[0] if len(shared) == 1 else f"{shared[0]} from {shared[-1]}"
    return Evidence(
        SAME_CHAIN * _overlap(set(failure.chain), set(report.chain)),
        f"through the library's {way}",
        singles_out=len(shared) >= SHORTEST_TELLING_CHAIN and _is_not_callers(failure, report),
    )


def _is_not_callers(failure: BuildFailure, report: ReportedFailure) -> bool:
    """Whether the same complaint, deep in the library, is one that its caller can hardly cause.

    A real overflow through std::copy has the chain of a false one. But no caller's mistake comes
    to the very size, beyond all memory, that the report has. Nor is it likely to give the report's
    numbers through the same member of a class that manages its own memory.
    """
    if (failure.wording, failure.chain[0]) != (report.wording, report.chain[0]):
        return False
    ours, theirs = NUMBER.findall(failure.message), NUMBER.findall(report.message)
    sizes = {int(number) for number in set(ours) & set(theirs) if len(number) <= 20}
    if any(size >= IMPOSSIBLE_SIZE for size in sizes - USUAL_LIMITS):
        return True
    entry = failure.chain[-1]
    is_users_object = any("declared here" in note or "object '" in plain_quotes(note)
                          for note in failure.notes)  # fmt: skip
    is_member = entry == report.chain[-1] and entry.count("::") >= 2
    return is_member and bool(ours) and ours == theirs and not is_users_object


def _is_same_code(failure: BuildFailure, report: ReportedFailure) -> bool:
    """The same words, names included, in the same function of the same file of a real project."""
    ours, theirs = (re.split(r"[/\\]", file or "")[-1] for file in (failure.file, report.file))
    return (
        (ours, failure.compiling) == (theirs, report.compiling)
        and plain_quotes(failure.message) == plain_quotes(report.message)
        and not SCRATCH_NAME.fullmatch(ours.partition(".")[0])
        and not SCRATCH_NAME.fullmatch(failure.compiling or "")
    )


def _flag(failure: BuildFailure, bug: Bug, reports: tuple[ReportedFailure, ...]) -> Evidence:
    named = flags_in(bug.title)
    flags = named | {report.flag for report in reports if report.flag}
    if failure.flag in flags:
        return Evidence(SAME_FLAG, f"the same flag, {failure.flag}")
    # People write -Wunused for -Wunused-variable, and -Wuninitialized for -Wmaybe-uninitialized.
    if failure.flag and any(flag[2:] in failure.flag for flag in flags):
        return Evidence(SAME_FLAG / 2)
    return Evidence(-SAME_FLAG if named else 0)


def _summary(question: FailureQuery, bug: Bug, *, is_shown: bool) -> Iterator[Evidence]:
    """Where no comment shows the message, a summary that has its words stands in for it."""
    weights = question.weights
    shared = _summary_words(bug.title).intersection(weights)
    if not shared:
        return
    mass = sum(weights[word] for word in shared)
    yield Evidence(SUMMARY_WORD * mass, f"its summary has {_spelled(shared, bug.title, question)}")
    if not is_shown and (whole := sum(weights.get(word, 0) for word in question.said)):
        yield Evidence(SAME_MESSAGE * sum(weights[word] for word in shared & question.said) / whole)


def _sort_of_bug(
    failure: BuildFailure, bug: Bug, report: ReportedFailure | None
) -> Iterator[Evidence]:
    if KEYWORDS[failure.kind].intersection(bug.keywords) or SAYS_IT_IS_FALSE.search(bug.title):
        yield Evidence(FITS)
    if SAYS_SOMETHING_ELSE.search(bug.title):
        yield Evidence(MISFITS)
    front_end = LANGUAGE_OF_COMPONENT.get(bug.component or "")
    language = front_end or (report.language if report else None)
    if failure.language and language and language != failure.language:
        # C and C++ share most warnings, and all that come after the front end.
        is_shared = failure.flag and {language, failure.language} == {"c", "c++"}
        yield Evidence(-FITS if is_shared else 2 * MISFITS)


def _years(question: FailureQuery, bug: Bug) -> Evidence:
    """Whether the bug was about in the compiler's time. Most bugs' answer is unknown."""
    if bug.tracker != GCC_TRACKER:
        return Evidence(0)
    version, filed = question.version, year_filed(bug.opened, bug.number)
    last_mail = year_of(bug.changed) if bug.changed else filed
    if version is None:
        return Evidence(weight_of_age(question.present, filed, last_mail if bug.is_open else None))
    late, early = filed - version.year - YEARS_AFTER, version.branched - YEARS_BEFORE - filed
    if bug.branches and branch_year(bug.branches[0]) <= version.branched:
        late /= 2
        if version.branched <= branch_year(bug.branches[-1]):
            return Evidence(FITS, f"marked as a regression in GCC {version.branch}")
    if bug.is_open:
        # Nobody has closed it, but an old bug is often mended unnoticed.
        early = min(early, version.branched - last_mail) / 2
    if max(late, early) <= 0:
        return Evidence(0, f"filed in {int(filed)}")
    return Evidence(max(EACH_YEAR_OUTSIDE * max(late, early), MOST_FOR_YEARS))


def _overlap(one: Set[object], other: Set[object]) -> float:
    """Dice's coefficient: 1 for equal sets, and 0 for sets with nothing in common."""
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0


@lru_cache(maxsize=4096)
def _phrases(wording: str) -> frozenset[tuple[str, str]]:
    """Its pairs of words. Punctuation is left out, which changes between releases."""
    words = re.findall(r"'[^\w\s]+'|[\w+*]+", wording.removesuffix(" in this function"))
    return frozenset(pairwise(["", *words]))


def _particulars(message: str) -> set[str]:
    return {*NUMBER.findall(message), *LIBRARY_NAME.findall(message)}


@lru_cache(maxsize=20_000)
def _summary_words(title: str) -> frozenset[str]:
    return frozenset(words_in(title))


def _spelled(stems: Set[str], title: str, question: FailureQuery) -> str:
    """The rarest few of the shared words, as the summary spells them."""
    rarity = {
        word: max(question.weights[stem] for stem in found)
        for word in re.findall(r"\w[\w-]*", title)
        if (found := _summary_words(word) & stems)
    }
    rarest = sorted(rarity, key=lambda word: -rarity[word])[:4]
    return ", ".join(f"“{word}”" for word in rarity if word in rarest) or "words of like meaning"
