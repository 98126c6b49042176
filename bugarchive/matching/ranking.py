"""Rank bugs by the sum of their evidence, each duplicate folded under its original."""

from collections import defaultdict
from dataclasses import dataclass
from math import exp, log, sqrt

from msgspec import Struct

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.duplicates import originals_of
from bugarchive.archive.queries.lookup import bugs_by_key
from bugarchive.matching.candidates import Candidate, crashes_at, find_candidates
from bugarchive.matching.crash_query import CrashQuery, Evidence
from bugarchive.matching.lifetime import lifetime_evidence, line_evidence
from bugarchive.matching.likeness import Likeness

BUGS_FOLDED = 60
# A report that names another place must make up for it with the rest of its evidence.
LEAST_SCORE_ELSEWHERE = -3.0
# The user's bug may be one that the archive lacks. Such bugs are likelier at a busy site.
UNSEEN_BUGS = 0.35
UNSEEN_AT_CHECKPOINT = 3.0
# Many different constructs of C++ end in one assertion of its front end.
UNSEEN_IN_CXX = 1.5


class Scored(Struct, frozen=True):
    """One bug's likest crash, with the evidence for it."""

    row: Candidate
    score: float
    likeness: tuple[Evidence, ...]
    lifetime: tuple[Evidence, ...]


@dataclass(frozen=True, slots=True)
class Ranked:
    """A bug with its duplicates. `best` may be the crash of one of those."""

    bug: Bug
    best: Scored
    duplicates: tuple[Bug, ...]
    missing_original: int | None
    """The number of the bug that this one is a duplicate of, where the archive lacks that."""
    likelihood: float
    """The estimated chance that this is the bug asked about."""

    @property
    def reasons(self) -> tuple[str, ...]:
        return self._in_words(self.best.likeness + self.best.lifetime)

    @property
    def crash_reasons(self) -> tuple[str, ...]:
        """Those that speak of the crash, and not of the user's compiler."""
        return self._in_words(self.best.likeness)

    @property
    def is_singled_out(self) -> bool:
        return any(each.singles_out for each in self.best.likeness + self.best.lifetime)

    @property
    def shares_detail(self) -> bool:
        return any(each.singles_out for each in self.best.likeness)

    def _in_words(self, evidence: tuple[Evidence, ...]) -> tuple[str, ...]:
        reasons = [each.reason for each in evidence if each.reason]
        if self.best.row.key != self.bug.key:
            reasons.append(f"as shown in its duplicate {self.best.row.number}")
        return tuple(reasons)


def rank(question: CrashQuery, limit: int, without: frozenset[int] = frozenset()) -> list[Ranked]:
    at_site = crashes_at(question.crash.site)
    rows = [row for row in find_candidates(question, at_site) if row.key not in without]
    scored = _best_of_each_bug(question, rows)
    groups, missing = _fold_duplicates(scored[:BUGS_FOLDED])
    # Duplicates are the same evidence again, but a bug that many met is likelier to be met.
    odds = {key: exp(group[0].score + log(len(group)) / 2) for key, group in groups.items()}
    unseen = UNSEEN_BUGS * sqrt(max(at_site, 1))
    unseen *= UNSEEN_AT_CHECKPOINT if question.is_checkpoint else 1
    unseen *= UNSEEN_IN_CXX if (question.crash.file or "").startswith("cp/") else 1
    total = unseen + sum(odds.values()) + sum(exp(each.score) for each in scored[BUGS_FOLDED:])
    best = sorted(odds, key=lambda key: (-odds[key], -key))[:limit]
    copies = {key: [each.row.key for each in groups[key] if each.row.key != key] for key in best}
    bugs = bugs_by_key([*best, *(copy for key in best for copy in copies[key])])
    # An ingest may have removed a bug since its crash was read.
    return [
        Ranked(
            bugs[key],
            groups[key][0],
            tuple(bugs[copy] for copy in copies[key] if copy in bugs),
            missing.get(key),
            odds[key] / total,
        )
        for key in best
        if key in bugs
    ]


def _best_of_each_bug(question: CrashQuery, rows: list[Candidate]) -> list[Scored]:
    likeness = Likeness(question, rows)
    best: dict[int, Scored] = {}
    for row in rows:
        place, *details = likeness.evidence(row)
        alike = (place, line_evidence(question, row), *details)
        alive = tuple(lifetime_evidence(question, row))
        score = sum([each.weight for each in alike + alive])
        is_worthy = question.crash.site in (None, row.site) or score >= LEAST_SCORE_ELSEWHERE
        if is_worthy and (row.key not in best or score > best[row.key].score):
            best[row.key] = Scored(row, score, alike, alive)
    return sorted(best.values(), key=lambda each: (-each.score, -each.row.key))


def _fold_duplicates(scored: list[Scored]) -> tuple[dict[int, list[Scored]], dict[int, int]]:
    """Groups under the last bug of each chain that the archive has, and missing originals."""
    originals = originals_of([each.row.key for each in scored])
    groups: dict[int, list[Scored]] = defaultdict(list)
    for each in scored:
        groups[originals[each.row.key].key].append(each)
    return groups, {each.key: each.missing for each in originals.values() if each.missing}
