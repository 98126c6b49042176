"""What a text says of each revision that it names: it caused the bug, fixed it, or neither."""

import re
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Literal

from bugarchive.gcc.cues import COMMENT_CUES, SUMMARY_CUES, Cue, Meaning, meaning_of
from bugarchive.gcc.revisions import Revision, Spelling, find_revisions
from bugarchive.gcc.sentences import RevisionSentence, is_quoted, pasted_log_end, sentence_around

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
PR = r"(?:PR|bug)\ ?\#?(?:[\w+-]{1,25}/)?"
HISTORY_OF_A_BUG = re.compile(
    rf"""
    \b (?: caus(?:ed|es) | introduce[ds] | trigger(?:ed|s) | expose[ds] | broke | led\ to )
       \ {PR} (?P<harmed>[0-9]{{2,7}}) \b (?! ,?\ (?:and|as\ well\ as)\ this )  # R caused PR4242
    | \b (?<!and\ ) {PR} (?P<begun>[0-9]{{2,7}})                           # PR4242 began with R
       \ (?: started | starts | began | appeared | regressed | bisects )
       \ (?: with | in | at | from | after | to ) \b
    """,
    re.VERBOSE | re.IGNORECASE,
)


class Role(StrEnum):
    """What a revision is to a bug."""

    CAUSED = "caused"
    FIXED = "fixed"
    MENTIONED = "mentioned"


@dataclass(frozen=True, slots=True)
class RevisionMention:
    """A revision that a text names, with its role and the sentence that gives it.

    `bound` marks an end of a suspected range; `is_cleared` is for "not caused by R" and
    `is_no_fix` for "not fixed by R". `is_implied` marks a blame that a fix's message only suggests.
    """

    revision: Revision
    role: Role
    evidence: str
    bound: Literal["good", "bad"] | None = None
    is_cleared: bool = False
    is_no_fix: bool = False
    is_implied: bool = False


@dataclass(frozen=True, slots=True)
class _Reading:
    revision: Revision
    meaning: Meaning
    evidence: str


def mentions_in_comment(
    text: str, *, need_hash: bool = False, bug: int | None = None
) -> list[RevisionMention]:
    """One mention for each revision, in order of first appearance, with its strongest role."""
    return find_mentions(text, COMMENT_CUES, need_hash=need_hash, bug=bug)


def mentions_in_summary(summary: str, *, need_hash: bool = False) -> list[RevisionMention]:
    """The same for a bug's summary, where weaker words blame."""
    return find_mentions(summary, SUMMARY_CUES, need_hash=need_hash)


def find_mentions(
    text: str, cues: tuple[Cue, ...], *, need_hash: bool = False, bug: int | None = None
) -> list[RevisionMention]:
    """The mentions in a text, read by `cues`. With `bug`, that bug's number reads as "this"."""
    spellings = find_revisions(text, need_hash=need_hash)[:MOST_SPELLINGS]
    if not spellings:
        return []
    readings = _merged(_readings(text, spellings, cues, bug))
    good, bad = _suspected_range(readings)
    roles = {
        Meaning.BLAMED: Role.CAUSED,
        Meaning.IMPLICATED: Role.CAUSED,
        Meaning.FIXED: Role.FIXED,
    }
    return [
        RevisionMention(
            reading.revision,
            roles.get(reading.meaning, Role.MENTIONED),
            reading.evidence,
            bound="good" if reading is good else "bad" if reading is bad else None,
            is_cleared=reading.meaning is Meaning.CLEARED,
            is_no_fix=reading.meaning is Meaning.NO_FIX,
            is_implied=reading.meaning is Meaning.IMPLICATED,
        )
        for reading in readings
    ]


def blames_another_bug(mention: RevisionMention, number: int) -> bool:
    """Whether a blame is another bug's: it is gone once that bug's part of the sentence is."""

    def unless_ours(history: re.Match[str]) -> str:
        return history[0] if int(history["harmed"] or history["begun"]) == number else "."

    rest = HISTORY_OF_A_BUG.sub(unless_ours, mention.evidence)
    if mention.is_implied:
        return rest != mention.evidence
    return rest != mention.evidence and not any(
        other.role == Role.CAUSED and other.revision.is_same(mention.revision)
        for other in mentions_in_comment(rest)
    )


def _readings(
    text: str, spellings: list[Spelling], cues: tuple[Cue, ...], bug: int | None
) -> list[_Reading]:
    readings: list[_Reading] = []
    log_owner, log_end = 0, 0
    is_range_end = False
    for index, spelling in enumerate(spellings):
        sentence = sentence_around(text, spellings, index, bug)
        revision = spelling.revision
        meaning: Meaning | None
        if is_quoted(text, spelling.start):
            meaning = Meaning.NOTHING
        elif spelling.start < log_end:
            # A pasted commit message speaks of its own bug.
            meaning = Meaning.NOTHING
            if SUBVERSION_TRAILER.search(text, max(0, spelling.start - 80), spelling.start):
                revision = spellings[log_owner].revision.joined(revision)
        elif is_range_end:
            meaning = Meaning.BAD if readings[-1].meaning is Meaning.GOOD else Meaning.NOTHING
        elif _opens_range(text, spellings[index : index + 2], sentence):
            meaning = Meaning.NOTHING if NO_SUSPICION.search(sentence.lead) else Meaning.GOOD
            readings.append(_Reading(revision, meaning, sentence.evidence))
            is_range_end = True
            continue
        else:
            meaning = _meaning(text, spelling, sentence, cues)
            if meaning is None and index and _is_listed(text, spellings[index - 1], spelling):
                meaning = readings[-1].meaning
        if spelling.start >= log_end:
            log_owner, log_end = index, pasted_log_end(text, spelling)
        readings.append(_Reading(revision, meaning or Meaning.NOTHING, sentence.evidence))
        is_range_end = False
    return readings


def _meaning(
    text: str, spelling: Spelling, sentence: RevisionSentence, cues: tuple[Cue, ...]
) -> Meaning | None:
    if BISECT_LABEL.match(text, spelling.end):
        return Meaning.BLAMED
    meaning = meaning_of(sentence, cues)
    # "4.5 r166509 - OK" tried a release branch, which bounds nothing on trunk.
    if meaning in (Meaning.GOOD, Meaning.BAD) and RELEASE_BRANCH.search(sentence.before):
        return Meaning.NOTHING
    return meaning


def _opens_range(text: str, pair: list[Spelling], sentence: RevisionSentence) -> bool:
    if len(pair) < 2 or pair[0].revision.is_same(pair[1].revision):
        return False
    if RANGE_GAP.fullmatch(text, pair[0].end, pair[1].start):
        return True
    if sentence.before.endswith("after") and UPPER_BOUND.match(sentence.after):
        return True
    if sentence.lead.endswith(("(", "[")) and INTERVAL_END.match(sentence.tail):
        return True
    start = RANGE_START.search(sentence.lead)
    if start and start[0].startswith("from"):
        return sentence.after.startswith("to §")
    return bool(start and RANGE_MIDDLE.match(sentence.tail))


def _is_listed(text: str, previous: Spelling, spelling: Spelling) -> bool:
    return bool(LIST_GAP.fullmatch(text, previous.end, spelling.start))


def _merged(readings: list[_Reading]) -> list[_Reading]:
    merged: list[_Reading] = []
    for reading in readings:
        for index, known in enumerate(merged):
            if known.revision.is_same(reading.revision):
                strongest = min(known, reading, key=lambda either: either.meaning.value)
                merged[index] = replace(strongest, revision=known.revision.joined(reading.revision))
                break
        else:
            merged.append(reading)
    return merged


def _suspected_range(readings: list[_Reading]) -> tuple[_Reading | None, _Reading | None]:
    """The oldest revision seen to fail and the newest before it seen to work; both or neither."""
    bad = min((each for each in readings if each.meaning is Meaning.BAD), key=_age, default=None)
    if bad is None:
        return None, None
    working = (each for each in readings if each.meaning is Meaning.GOOD)
    older = (each for each in working if _age(each) < _age(bad) or not (_age(each) and _age(bad)))
    good = max(older, key=_age, default=None)
    return (good, bad) if good else (None, None)


def _age(reading: _Reading) -> tuple[int, ...]:
    return reading.revision.age
