"""Find the bugs nearest to a report: the index offers candidates, and each is then compared."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from bugarchive.archive.keys import bug_key, number_of
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.bug_report import BugReport
from bugarchive.archive.queries.lookup import LISTED_FIELDS, bugs_by_key
from bugarchive.archive.queries.revision_links import links_of_bug, links_of_revisions
from bugarchive.gcc.revisions import Revision
from bugarchive.matching import SameCrash, same_crash_bugs
from bugarchive.search.engines.interface import AnyToken, Either, Every, Phrase, Plan, Reader
from bugarchive.search.index import consult
from bugarchive.search.similar.resemblance import (
    Rarity,
    Resemblance,
    Yardstick,
    fields_of,
    rarity_in,
)
from bugarchive.search.similar.traits import AnyTraits, traits_of
from bugarchive.search.vocabulary import filter_token

MOST_SIMILAR = 10
CANDIDATES = 30
CANDIDATES_FOR_A_PAGE = 6
MOST_EXCLUDED = 200
MOST_OF_ONE_CULPRIT = 10
SUMMARY_TERMS_ASKED = 16
TEXT_TERMS_ASKED = 30
SUMMARY_WEIGHT = 2.0
TEXT_WEIGHT = 0.5
# A commoner term costs the index much time and tells it little.
COMMONEST_SHARE = 0.05
# With less substance than this, two reports only share some words.
LEAST_SUBSTANCE = 0.3


@dataclass(frozen=True, slots=True)
class SimilarBug:
    """A bug that resembles a report. `reasons` say in what, the most telling first."""

    bug: Bug
    reasons: tuple[str, ...]
    resemblance: Resemblance


@dataclass(frozen=True, slots=True)
class Inquiry:
    """A report whose likes are sought: a filed bug, which has a `key`, or a draft."""

    traits: AnyTraits
    tracker: str
    culprits: Sequence[Revision] = ()
    same_crash: Sequence[SameCrash] = ()
    key: int | None = None
    without: frozenset[int] = frozenset()


def similar_bugs(bug: Bug, limit: int = MOST_SIMILAR) -> list[SimilarBug]:
    """The bugs of its tracker that a filed bug resembles, linked to it or not."""
    return nearest_bugs(inquiry_of(bug), limit)


def lookalikes_of(report: BugReport, limit: int) -> list[SimilarBug]:
    """For a bug's page, which has listed its related bugs and found no other with its crash.

    Only the index's first few candidates are compared, since each costs as much as a comment.
    """
    bug = report.bug
    listed = frozenset(related.bug.key for related in report.related[:MOST_EXCLUDED] if related.bug)
    traits = traits_of([bug])[bug.key]
    inquiry = Inquiry(traits, bug.tracker, key=bug.key, without=listed)
    return nearest_bugs(inquiry, limit, CANDIDATES_FOR_A_PAGE)


def inquiry_of(bug: Bug) -> Inquiry:
    culprits = [link.revision for link in links_of_bug(bug.key).caused]
    return Inquiry(traits_of([bug])[bug.key], bug.tracker, culprits, same_crash_bugs(bug), bug.key)


def nearest_bugs(inquiry: Inquiry, limit: int, candidates: int = CANDIDATES) -> list[SimilarBug]:
    """The most alike first, and never the bug itself. Raises IndexUnavailable."""
    return consult(lambda reader: _nearest(inquiry, limit, candidates, reader))


def _nearest(inquiry: Inquiry, limit: int, candidates: int, reader: Reader) -> list[SimilarBug]:
    rarity = rarity_in(reader)
    yardstick = Yardstick(inquiry.traits, rarity)
    crashes = {each.bug.key: each.reason for each in inquiry.same_crash}
    culprits = _of_same_culprit(inquiry.culprits)
    keys = {*_candidates(inquiry, rarity, candidates, reader), *crashes}
    keys.update(sorted(culprits)[-MOST_OF_ONE_CULPRIT:])
    bugs = bugs_by_key(keys - {inquiry.key or 0}, LISTED_FIELDS).values()
    held = [bug for bug in bugs if bug.tracker == inquiry.tracker]
    traits = traits_of(held)
    # The crash matcher gives its likeliest first.
    crash_measures = {key: 1 / (1 + place / 2) for place, key in enumerate(crashes)}
    rated = []
    for bug in held:
        known = {"crash": crash_measures.get(bug.key, 0), "culprit": float(bug.key in culprits)}
        resemblance = Resemblance(yardstick.measures(traits[bug.key]) | known)
        if resemblance.substance >= LEAST_SUBSTANCE:
            rated.append((bug, resemblance))
    rated.sort(key=lambda pair: (round(pair[1].score, 6), pair[0].number), reverse=True)

    def reasons(key: int) -> Iterable[str]:
        yield from (known[key] for known in (crashes, culprits) if key in known)
        yield from yardstick.reasons(traits[key])
        yield from yardstick.circumstances(traits[key])

    return [SimilarBug(bug, tuple(reasons(bug.key)), alike) for bug, alike in rated[:limit]]


def _of_same_culprit(culprits: Sequence[Revision]) -> dict[int, str]:
    links = links_of_revisions(culprits).caused if culprits else []
    return {link.bug_key: f"same culprit {link.revision.label}" for link in links}


def _candidates(inquiry: Inquiry, rarity: Rarity, most: int, reader: Reader) -> list[int]:
    """The index answers in half the time with no filter, and most archives have one tracker."""
    plan, passed = _plan(inquiry, rarity), {inquiry.key, *inquiry.without}
    keys = reader.top(plan, None, 0, most + len(passed))
    if any(key != bug_key(inquiry.tracker, number_of(key)) for key in keys):
        tracker = AnyToken("filters", (filter_token("tracker", inquiry.tracker),))
        keys = reader.top(Every((plan, tracker)), None, 0, most + len(passed))
    return [key for key in keys if key not in passed][:most]


def _plan(inquiry: Inquiry, rarity: Rarity) -> Plan:
    """Any of the report's rarest terms. One that no other bug has would only waste a place."""
    traits, own_count = inquiry.traits, int(inquiry.key is not None)

    def telling(terms: frozenset[str], most: int) -> list[str]:
        return rarity.rarest(term for term in terms if rarity.count(term) > own_count)[:most]

    asked = []
    in_summary = telling(traits.summary_terms, SUMMARY_TERMS_ASKED)
    for term in in_summary + telling(traits.terms - traits.summary_terms, TEXT_TERMS_ASKED):
        summary_field, text_field = fields_of(term)
        weight = 1 if term in traits.summary_terms else TEXT_WEIGHT
        is_common = rarity.count(term) > COMMONEST_SHARE * rarity.bugs
        if term in traits.summary_terms or not is_common:
            asked.append(Phrase(summary_field, (term,), weight * SUMMARY_WEIGHT))
        if not is_common:
            asked.append(Phrase(text_field, (term,), weight))
    return Either(tuple(asked))
