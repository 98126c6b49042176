"""What a text says of each revision that it names: it caused the bug, fixed it, or neither."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal

from bugarchive.gcc.clauses import Clause, clause_around, is_quoted, pasted_log_end
from bugarchive.gcc.cues import COMMENT_RULES, SUMMARY_RULES, Rule, Verdict, verdict_on
from bugarchive.gcc.revisions import Revision, Spelling, find_revisions

# A longer list is a pasted log, and the rest of it says nothing about the bug.
MOST_SPELLINGS = 100

LIST_GAP = re.compile(
    r"(?:\s?\([^()]{0,120}\))?(?:,?\s(?:and|plus|\+|&)\s|,\s|\s?/\s?)(?:commit\s)?"
)
RANGE_GAP = re.compile(r"\.\.\.?|\s?(?:--?|->|:)\s?|\s\.\.\s")
RANGE_START = re.compile(r"\b(?:between|range|from|(?:somewhere|change) in)\b[^§]{0,24}$")
RANGE_MIDDLE = re.compile(r"(?:\([^()]*\) ?|[^§,]{0,24} )?(?:and|to|,)? ?[^§,]{0,24}§")
# "after A but no later than B", "in (A, B]"
UPPER_BOUND = re.compile(r"(?:and|but) (?:before|by|not? later than|at or before) §")
INTERVAL_END = re.compile(r", ?§\]")
# A range in which the bug went away, or two compilers compared, suspects nothing.
NO_SUSPICION = re.compile(r"\b(?:fixed|went away|disappeared|improv\w+|diff|difference)\b")
# What `git bisect` leaves on the commit that it found.
BISECT_LABEL = re.compile(r" \([^()\n]{0,60}bisect/bad")
SUBVERSION_TRAILER = re.compile(r"(?:From-SVN: |git-svn-id: \S+/)$")
RELEASE_BRANCH = re.compile(r"(?:\d[._]\d+|branch)$")


class Role(StrEnum):
    CAUSED = "caused"
    FIXED = "fixed"
    MENTIONED = "mentioned"


@dataclass(frozen=True, slots=True)
class RevisionMention:
    """`bound` marks an end of a suspected range; `is_cleared` is for "not caused by R"."""

    revision: Revision
    role: Role
    evidence: str
    bound: Literal["good", "bad"] | None = None
    is_cleared: bool = False


@dataclass(frozen=True, slots=True)
class _Reading:
    revision: Revision
    verdict: Verdict
    evidence: str


def mentions_in_comment(text: str, *, need_hash: bool = False) -> list[RevisionMention]:
    """One mention for each revision, in order of first appearance, with its strongest role."""
    return _mentions(text, COMMENT_RULES, need_hash)


def mentions_in_summary(summary: str, *, need_hash: bool = False) -> list[RevisionMention]:
    return _mentions(summary, SUMMARY_RULES, need_hash)


def _mentions(text: str, rules: tuple[Rule, ...], need_hash: bool) -> list[RevisionMention]:
    spellings = find_revisions(text, need_hash=need_hash)[:MOST_SPELLINGS]
    if not spellings:
        return []
    readings = _merged(_readings(text, spellings, rules))
    good, bad = _suspected_range(readings)
    roles = {Verdict.BLAMED: Role.CAUSED, Verdict.FIXED: Role.FIXED}
    return [
        RevisionMention(
            reading.revision,
            roles.get(reading.verdict, Role.MENTIONED),
            reading.evidence,
            bound="good" if reading is good else "bad" if reading is bad else None,
            is_cleared=reading.verdict is Verdict.CLEARED,
        )
        for reading in readings
    ]


def _readings(text: str, spellings: list[Spelling], rules: tuple[Rule, ...]) -> list[_Reading]:
    readings: list[_Reading] = []
    log_owner, log_end = 0, 0
    is_range_end = False
    for index, spelling in enumerate(spellings):
        clause = clause_around(text, spellings, index)
        revision = spelling.revision
        verdict: Verdict | None
        if is_quoted(text, spelling.start):
            verdict = Verdict.NOTHING
        elif spelling.start < log_end:
            # A pasted commit message speaks of its own bug.
            verdict = Verdict.NOTHING
            if SUBVERSION_TRAILER.search(text, max(0, spelling.start - 80), spelling.start):
                revision = spellings[log_owner].revision.joined(revision)
        elif is_range_end:
            verdict = Verdict.BAD if readings[-1].verdict is Verdict.GOOD else Verdict.NOTHING
        elif _opens_range(text, spellings[index : index + 2], clause):
            verdict = Verdict.NOTHING if NO_SUSPICION.search(clause.lead) else Verdict.GOOD
            readings.append(_Reading(revision, verdict, clause.evidence))
            is_range_end = True
            continue
        else:
            verdict = _verdict(text, spelling, clause, rules)
            if verdict is None and index and _is_listed(text, spellings[index - 1], spelling):
                verdict = readings[-1].verdict
        if spelling.start >= log_end:
            log_owner, log_end = index, pasted_log_end(text, spelling)
        readings.append(_Reading(revision, verdict or Verdict.NOTHING, clause.evidence))
        is_range_end = False
    return readings


def _verdict(
    text: str, spelling: Spelling, clause: Clause, rules: tuple[Rule, ...]
) -> Verdict | None:
    if BISECT_LABEL.match(text, spelling.end):
        return Verdict.BLAMED
    verdict = verdict_on(clause, rules)
    # "4.5 r166509 - OK" tried a release branch, which bounds nothing on trunk.
    if verdict in (Verdict.GOOD, Verdict.BAD) and RELEASE_BRANCH.search(clause.before):
        return Verdict.NOTHING
    return verdict


def _opens_range(text: str, pair: list[Spelling], clause: Clause) -> bool:
    if len(pair) < 2 or pair[0].revision.is_same(pair[1].revision):
        return False
    if RANGE_GAP.fullmatch(text, pair[0].end, pair[1].start):
        return True
    if clause.before.endswith("after") and UPPER_BOUND.match(clause.after):
        return True
    if clause.lead.endswith(("(", "[")) and INTERVAL_END.match(clause.tail):
        return True
    start = RANGE_START.search(clause.lead)
    if start and start[0].startswith("from"):
        return clause.after.startswith("to §")
    return bool(start and RANGE_MIDDLE.match(clause.tail))


def _is_listed(text: str, previous: Spelling, spelling: Spelling) -> bool:
    return bool(LIST_GAP.fullmatch(text, previous.end, spelling.start))


def _merged(readings: list[_Reading]) -> list[_Reading]:
    merged: list[_Reading] = []
    for reading in readings:
        for index, known in enumerate(merged):
            if known.revision.is_same(reading.revision):
                strongest = min(known, reading, key=lambda either: either.verdict.value)
                merged[index] = replace(strongest, revision=known.revision.joined(reading.revision))
                break
        else:
            merged.append(reading)
    return merged


def _suspected_range(readings: list[_Reading]) -> tuple[_Reading | None, _Reading | None]:
    """The oldest revision seen to fail and the newest before it seen to work; both or neither."""
    bad = min((each for each in readings if each.verdict is Verdict.BAD), key=_age, default=None)
    if bad is None:
        return None, None
    working = (each for each in readings if each.verdict is Verdict.GOOD)
    older = (each for each in working if _age(each) < _age(bad) or not (_age(each) and _age(bad)))
    good = max(older, key=_age, default=None)
    return (good, bad) if good else (None, None)


def _age(reading: _Reading) -> tuple[int, ...]:
    """Empty for a bare hash, whose age is unknown."""
    if name := reading.revision.name:
        return tuple(int(part) for part in name[1:].split("-"))
    return (0, reading.revision.svn) if reading.revision.svn else ()
