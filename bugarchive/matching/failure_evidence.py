"""What speaks for and against a bug being the cause of a build failure.

Each weight is roughly the log of how much likelier its clue is of the true bug than of another.
docs/matching.md says how they were chosen.
"""

import re
from collections.abc import Iterable, Iterator, Set
from functools import lru_cache
from itertools import pairwise

from msgspec import Struct

from bugarchive.archive.models import Bug, ReportedFailure
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.fold.crashes import SCRATCH_NAME
from bugarchive.gcc.failures import BuildFailure, FailureKind
from bugarchive.gcc.failures.masking import masked_message, plain_quotes
from bugarchive.gcc.failures.terms import LIBRARY_NAME, flags_in, words_in
from bugarchive.gcc.versions import branch_year, read_version
from bugarchive.gcc.years import year_filed, year_of
from bugarchive.matching.failure_candidates import FailureCandidate, FailureQuery
from bugarchive.matching.present import weight_of_age

# What a clue counts for when its measure is 1.
WEIGHTS = {
    # A comment of the bug shows a like failure.
    "message": 4.5,
    "details": 2.0,
    "chain": 6.0,
    "header": 3.0,
    "other chain": -1.5,
    "code": 4.0,
    "other message": -1.5,
    "flag": 2.3,
    "other flag": -2.0,
    # Its summary.
    "quoted": 4.0,
    "quoted too": 1.0,
    "rarest word": 0.15,
    "setting": 0.3,
    "focus": 1.3,
    "unseen setting": -0.6,
    "needs option": -1.2,
    # What sort of bug it is.
    "false complaint": 3.0,
    "other fault": -3.5,
    "later stage": -2.0,
    "sister language": -2.0,
    "other language": -5.0,
    # Its time.
    "same series": 1.0,
    "marked": 0.4,
    "marker ended": -1.4,
    "years late": -1.4,
    "years early": -1.4,
    "age": 1.0,
}
# Bugs are mostly met from the year before a release to two after it.
YEARS_BEFORE, YEARS_AFTER = 1.0, 2.0
MOST_YEARS = 7.0
LEAST_LIKENESS = 0.5
LEAST_WEIGHT_OF_LIKENESS = 2.0
# A chain as short as operator[] calling nothing is shared by every misuse of that function.
SHORTEST_TELLING_CHAIN = 3

NUMBER = re.compile(r"\d+")
# The largest sizes that GCC prints for any negative length, and for the limit on objects.
USUAL_LIMITS = frozenset({2**63 - 1, *range(2**64 - 64, 2**64 + 1)})
IMPOSSIBLE_SIZE = 2**60
# These two read a summary in lower case, which is far quicker than ignoring case.
SAYS_IT_IS_FALSE = re.compile(
    r"""bogus | spurious | false
      | (?:wrong|incorrect|erroneous|invalid|unexpected)(?:ly)?[ ](?!code)
      | reject | fail(?:s|ed|ure)?\b
      | (?:n't|not|cannot)[ ](?:\w+[ ])?(?:compile|work|accept|build)
      | unwanted | triggers?|triggered | \berror\b""",
    re.VERBOSE,
)
SAYS_SOMETHING_ELSE = re.compile(
    r"""\bice\b | internal[ ]compiler | segfault | accept(?:s|ed)?\b(?<!not[ ]accepted)
      | wrong[ -]code
      | \bmiss(?:ing|ed)[ ](?:\S+[ ])?(?:warn|-w|diagnos|optimi) | false[ -]negative | miscompil
      | (?:n't|not|no|fails?[ ]to|should)[ ](?:be[ ])?(?:warn|diagnos|reject)
        (?<!should[ ]not[ ]warn)
      | \[meta-bug\] | error[ ]message | (?:poor|confusing|unhelpful|improve|better)[ ]""",
    re.VERBOSE,
)
# What a log would show, if the bug needs it: by a heading, a note or a name of the library.
VISIBLE_SETTINGS = frozenset(
    words_in("template lambda constexpr coroutine concept std boost module openmp omp vector")
)
# An option that most builds lack. -fno-x names a way around a bug, and not its condition.
UNUSUAL_OPTION = re.compile(
    r"(?<![\w-])-(?:f(?!no-|permissive)|m)[a-z][\w-]{2,}|\b[AUT]B?SAN\b|-O[g0]\b"
)
KEYWORDS = {
    FailureKind.WARNING: {"diagnostic", "false-positive"},
    FailureKind.ERROR: {"rejects-valid"},
    FailureKind.ASSEMBLER: {"assemble-failure"},
    FailureKind.LINKER: {"link-failure"},
}
# Code is rejected by a front end, before any of these sees it.
LATER_STAGES = frozenset({"analyzer", "debug", "ipa", "rtl-optimization", "tree-optimization"})
LANGUAGE_OF_COMPONENT = {
    **{name: name for name in ("c", "fortran", "ada", "go", "d", "java", "modula2", "rust")},
    **{"c++": "c++", "libstdc++": "c++", "libfortran": "fortran", "libgcj": "java"},
}

_version = lru_cache(maxsize=1024)(read_version)


class Clue(Struct, frozen=True):
    """One entry of WEIGHTS as found of one bug: how far it holds, and in words for the user."""

    name: str
    measure: float = 1.0
    reason: str = ""
    singles_out: bool = False


class Weighed(Struct, frozen=True):
    """A bug with its clues. `comment` is the anchor of the comment with the likest failure."""

    bug: Bug
    comment: str
    likeness: tuple[Clue, ...]
    circumstances: tuple[Clue, ...]

    @property
    def clues(self) -> tuple[Clue, ...]:
        return self.likeness + self.circumstances

    @property
    def score(self) -> float:
        return weight_of(self.clues)

    def reasons(self, question: FailureQuery) -> list[str]:
        """Its clues in words. The summary's are left until now, as few candidates are shown."""
        said = (
            f"its summary has {_spelled(self.bug.title, question)}"
            if c.name == "focus"
            else c.reason
            for c in self.clues
        )
        return list(filter(None, said))


def weight_of(clues: Iterable[Clue]) -> float:
    return sum([WEIGHTS[clue.name] * clue.measure for clue in clues])


def weigh(question: FailureQuery, candidate: FailureCandidate) -> Weighed | None:
    """None for a bug that reads too little like the failure for its circumstances to matter."""
    bug, failure = candidate.bug, question.failure
    compared = [(list(_against_report(failure, each)), each) for each in candidate.reports]
    shown, report = max(compared, key=lambda pair: weight_of(pair[0]), default=([], None))
    if not any(each.reason and each.measure > 0 for each in shown):
        shown, report = [Clue("other message", bool(compared))], None
    likeness = (
        *shown,
        _flag(failure, bug, candidate.reports),
        *_summary(question, bug, is_shown=report is not None),
    )
    if weight_of(likeness) < LEAST_WEIGHT_OF_LIKENESS:
        return None
    circumstances = (
        *_conditions(question, bug),
        *_sort_of_bug(failure, bug, report),
        *_years(question, bug),
    )
    return Weighed(bug, report.comment if report else "", likeness, circumstances)


def _against_report(failure: BuildFailure, report: ReportedFailure) -> Iterator[Clue]:
    likeness = _overlap(_phrases(failure.wording), _phrases(report.wording))
    if likeness >= LEAST_LIKENESS:
        yield Clue("message", likeness, f"{'the same' if likeness == 1 else 'a like'} message")
        yield _details(failure, report)
    elif failure.flag is None or failure.flag != report.flag:
        return
    yield _chain(failure, report)
    if failure.wording == report.wording and _is_same_code(failure, report):
        yield Clue("code", 1, f"in the same code, {report.compiling}", singles_out=True)


def _details(failure: BuildFailure, report: ReportedFailure) -> Clue:
    """The numbers, the library's names and the notes, which the wording leaves out."""
    ours = _particulars(failure.message, failure.notes[:2])
    share = _overlap(ours, _particulars(report.message, tuple(report.notes)))
    return Clue("details", share, "with the same details" * (share == 1))


def _chain(failure: BuildFailure, report: ReportedFailure) -> Clue:
    shared = [name for name in failure.chain if name in report.chain]
    if not shared:
        if failure.header and failure.header == report.header:
            return Clue("header", 1, f"in the same header, {failure.header}")
        return Clue("other chain", any((failure.header, report.header)))
    way = shared[0] if len(shared) == 1 else f"{shared[0]} from {shared[-1]}"
    return Clue(
        "chain",
        _overlap(set(failure.chain), set(report.chain)),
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


def _flag(failure: BuildFailure, bug: Bug, reports: tuple[ReportedFailure, ...]) -> Clue:
    named = flags_in(bug.title)
    flags = named | {report.flag for report in reports if report.flag}
    name = (failure.flag or "")[2:]
    if failure.flag in flags or ("-" in name and name in bug.title):
        return Clue("flag", 1, f"the same flag, {failure.flag}")
    # People write -Wunused for -Wunused-variable, and -Wuninitialized for -Wmaybe-uninitialized.
    if name and any(flag[2:] in name for flag in flags):
        return Clue("flag", 0.5)
    return Clue("other flag", bool(named))


def _summary(question: FailureQuery, bug: Bug, *, is_shown: bool) -> Iterator[Clue]:
    """A summary that has the message's words stands in for a comment that shows it.

    Those words come together, so they count as one. Each word of the setting counts by itself.
    """
    weights, words = question.weights, _summary_words(bug.title)
    if not (shared := words.intersection(weights)):
        return
    said = [weights[word] for word in shared & question.said]
    whole = sum(weights[word] for word in question.said if word in question.counts) or 1
    yield Clue("focus", len(shared) / len(words))
    yield Clue("quoted too" if is_shown else "quoted", sum(said) / whole)
    yield Clue("rarest word", max(said, default=0))
    yield Clue("setting", sum(weights[word] for word in shared - question.said))


def _conditions(question: FailureQuery, bug: Bug) -> Iterator[Clue]:
    """What the summary says the bug needs, and the log gives no sign of."""
    unseen = (_summary_words(bug.title) & VISIBLE_SETTINGS).difference(question.weights)
    yield Clue("unseen setting", min(len(unseen), 2))
    yield Clue("needs option", bool(UNUSUAL_OPTION.search(bug.title)))


def _sort_of_bug(failure: BuildFailure, bug: Bug, report: ReportedFailure | None) -> Iterator[Clue]:
    summary = bug.title.lower()
    if KEYWORDS[failure.kind].intersection(bug.keywords) or SAYS_IT_IS_FALSE.search(summary):
        yield Clue("false complaint")
    if SAYS_SOMETHING_ELSE.search(summary):
        yield Clue("other fault")
    front_end = LANGUAGE_OF_COMPONENT.get(bug.component or "")
    if failure.kind is FailureKind.ERROR and not report and bug.component in LATER_STAGES:
        yield Clue("later stage")
    language = front_end or (report.language if report else None)
    if failure.language and language and language != failure.language:
        # C and C++ share most warnings, and all that come after the front end.
        is_shared = failure.flag and {language, failure.language} == {"c", "c++"}
        yield Clue("sister language" if is_shared else "other language")


def _years(question: FailureQuery, bug: Bug) -> Iterator[Clue]:
    """Whether the bug was about in the compiler's time. Most bugs' answer is unknown."""
    if bug.tracker != GCC_TRACKER:
        return
    version, filed = question.version, year_filed(bug.opened, bug.number)
    last_mail = year_of(bug.changed) if bug.changed else filed
    if version is None:
        yield Clue(
            "age", weight_of_age(question.present, filed, last_mail if bug.is_open else None)
        )
        return
    if (reported := _version(bug.version)) and reported.branch == version.branch:
        yield Clue("same series", 1, f"reported with GCC {version.branch}")
    late, early = filed - version.year - YEARS_AFTER, version.branched - YEARS_BEFORE - filed
    if bug.branches and branch_year(bug.branches[0]) <= version.branched:
        late /= 2
        if version.branched <= branch_year(bug.branches[-1]):
            yield Clue("marked", 1, f"marked as a regression in GCC {version.branch}")
            return
        # A regression that no later branch has, trunk included, was mended before them.
        yield Clue("marker ended")
    if bug.is_open:
        # Nobody has closed it, but an old bug is often mended unnoticed.
        early = min(early, version.branched - last_mail) / 2
    years = min(max(late, early, 0), MOST_YEARS)
    yield Clue(
        "years late" if late > early else "years early",
        years,
        f"filed in {int(filed)}" * (not years),
    )


def _overlap(one: Set[object], other: Set[object]) -> float:
    """Dice's coefficient: 1 for equal sets, and 0 for sets with nothing in common."""
    return 2 * len(one & other) / (len(one) + len(other)) if one and other else 0


@lru_cache(maxsize=4096)
def _phrases(wording: str) -> frozenset[tuple[str, str]]:
    """Its pairs of words. Punctuation is left out, which changes between releases."""
    words = re.findall(r"'[^\w\s]+'|[\w+*]+", wording.removesuffix(" in this function"))
    return frozenset(pairwise(["", *words]))


@lru_cache(maxsize=4096)
def _particulars(message: str, notes: tuple[str, ...]) -> frozenset[str]:
    named = (*NUMBER.findall(message), *LIBRARY_NAME.findall(message))
    return frozenset((*named, *map(masked_message, notes)))


@lru_cache(maxsize=20_000)
def _summary_words(title: str) -> frozenset[str]:
    return frozenset(words_in(title))


def _spelled(title: str, question: FailureQuery) -> str:
    """The rarest few of the shared words, as the summary spells them."""
    stems = _summary_words(title).intersection(question.weights)
    rarity = {
        word: max(question.weights[stem] for stem in found)
        for word in re.findall(r"\w[\w-]*", title)
        if (found := _summary_words(word) & stems)
    }
    rarest = sorted(rarity, key=lambda word: -rarity[word])[:4]
    return ", ".join(f"“{word}”" for word in rarity if word in rarest) or "words of like meaning"
