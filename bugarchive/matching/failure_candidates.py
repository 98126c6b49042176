"""The bugs worth ranking for a build failure: a bounded number, found through one indexed table."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from math import log

from bugarchive.archive.keys import NUMBER_BITS
from bugarchive.archive.models import Bug, ReportedFailure
from bugarchive.archive.queries.caching import until_archive_changes
from bugarchive.archive.queries.lookup import LISTED_FIELDS, bugs_by_key
from bugarchive.archive.storage import fixed_sql
from bugarchive.gcc.failures import BuildFailure
from bugarchive.gcc.failures.terms import key_terms, message_words, setting_words
from bugarchive.gcc.versions import Version
from bugarchive.gcc.years import BUGS_A_YEAR, bug_of_year
from bugarchive.matching.present import archives_year

MOST_CANDIDATES = 120
MOST_TERMS = 60
# The bugs of a term are read rarest term first, until this many have been read.
MOST_ROWS_READ = 20_000
# SQLite joins at most 500 selections, and a chain of inlined functions has no limit.
MOST_TERMS_READ = 200
# A word near the message says less of the bug than one in it.
SETTING_WEIGHT = 0.6
# In a small archive every word looks common, so rarity is reckoned as if it had this many bugs.
FEWEST_BUGS = 1000

WITH_TERM = "SELECT bug_id, ? AS weight FROM archive_failureterm WHERE term = ?"
NEWEST_WITH = "SELECT MAX(bug_id) FROM archive_failureterm WHERE term IN ?"
# Each two years between a bug and the given one cost it a point, up to five.
_APART = f"ABS((bug_id & {(1 << NUMBER_BITS) - 1}) - ?) / {2.0 * BUGS_A_YEAR}"
SHARING_MOST = f"""SELECT bug_id FROM ({{}}) AS weighed GROUP BY bug_id
    ORDER BY SUM(weight) - CASE WHEN {_APART} < 5 THEN {_APART} ELSE 5 END DESC, bug_id DESC
    LIMIT ?"""


@dataclass(frozen=True, slots=True)
class FailureQuery:
    """A failure that is asked about, with the weight of each of its terms: its rarity, mostly."""

    failure: BuildFailure
    version: Version | None
    said: frozenset[str]
    """The words of the message itself."""
    weights: Mapping[str, float]
    counts: Mapping[str, int]
    """How many bugs have each term."""
    present: float
    """The year whose maintained releases stand in for a missing version."""


@dataclass(frozen=True, slots=True)
class FailureCandidate:
    """A bug that shares terms with the failure, and the failures that its comments show."""

    bug: Bug
    reports: tuple[ReportedFailure, ...]


def failure_query(failure: BuildFailure, version: Version | None) -> FailureQuery:
    said = message_words(failure)
    shares = dict.fromkeys(sorted(setting_words(failure))[:MOST_TERMS], SETTING_WEIGHT)
    shares |= dict.fromkeys(sorted(said)[:MOST_TERMS], 1.0)
    shares |= dict.fromkeys(key_terms(failure.flag, failure.wording, failure.chain), 1.0)
    counts, bugs = _bugs_with_each(shares), max(_bug_count(), FEWEST_BUGS)
    weights = {
        term: share * log(bugs / (1 + counts.get(term, 0))) for term, share in shares.items()
    }
    return FailureQuery(failure, version, frozenset(said), weights, counts, archives_year())


def failure_candidates(question: FailureQuery, tracker: str | None) -> list[FailureCandidate]:
    keys = _sharing_most(question)
    reports = defaultdict(list)
    for report in fixed_sql.instances(ReportedFailure, "bug_id IN ? ORDER BY id", keys):
        reports[report.bug_id].append(report)
    return [
        FailureCandidate(bug, tuple(reports[bug.key]))
        for bug in bugs_by_key(keys, LISTED_FIELDS).values()
        if tracker in (None, bug.tracker)
    ]


def _sharing_most(question: FailureQuery) -> list[int]:
    terms: list[str] = []
    rows = 0
    for term in sorted(question.counts, key=lambda term: (question.counts[term], term)):
        rows += question.counts[term]
        if (terms and rows > MOST_ROWS_READ) or len(terms) == MOST_TERMS_READ:
            break
        terms.append(term)
    if not terms:
        return []
    # Hundreds of bugs can share a common warning. Those of the compiler's own years go first.
    version, weights = question.version, question.weights
    middle = bug_of_year(version.year) if version else fixed_sql.value(NEWEST_WITH, terms)
    weighed = " UNION ALL ".join([WITH_TERM] * len(terms))
    values = (value for term in terms for value in (weights[term], term))
    best = fixed_sql.rows(SHARING_MOST.format(weighed), *values, middle, middle, MOST_CANDIDATES)
    return [key for (key,) in best]


def _bugs_with_each(terms: Iterable[str]) -> Counter[str]:
    sql = "SELECT term, COUNT(*) FROM archive_failureterm WHERE term IN ? GROUP BY term"
    return Counter(dict(fixed_sql.rows(sql, list(terms))))


@until_archive_changes
def _bug_count() -> int:
    return Bug.objects.count()
