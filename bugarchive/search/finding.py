"""Run a query. The page, the feed, the CSV file, the API and the command all come through here."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from enum import StrEnum

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.lookup import LISTED_FIELDS, bugs_by_key
from bugarchive.matching import LogMatch
from bugarchive.search.engines.interface import Order, Reader
from bugarchive.search.excerpts import Excerpt, Highlighter, Segment
from bugarchive.search.facets import Facet, read_facets, total_of
from bugarchive.search.hints import hints_for
from bugarchive.search.index import consult
from bugarchive.search.intent import SearchIntent, read_intent
from bugarchive.search.jumps import read_bug_names
from bugarchive.search.plans import plan_of
from bugarchive.search.query import Node, QueryError
from bugarchive.search.vocabulary import UNDATED

DEFAULT_LIMIT = 25
MAX_LIMIT = 1000
MAX_OFFSET = 50_000
MAX_LIMIT_WITH_EXCERPTS = 100


class Sort(StrEnum):
    """The orders of results.

    A search that names none takes the first that means something for its matches.
    """

    RELEVANCE = "relevance"
    CHANGED = "changed"
    OPENED = "opened"
    NUMBER = "number"
    OLDEST = "oldest"
    PRIORITY = "priority"


# Undated bugs come last by date, the highest number first: Bugzilla numbers bugs as they are filed.
_ORDERS = {
    Sort.CHANGED: Order("changed"),
    Sort.OPENED: Order("opened"),
    Sort.NUMBER: Order("number"),
    Sort.OLDEST: Order("number", descending=False),
    Sort.PRIORITY: Order("priority"),
}


@dataclass(frozen=True, slots=True)
class Search:
    """A query as typed, with the order and the stretch of its results that are wanted."""

    query: str
    tracker: str | None = None
    sort: Sort | None = None
    offset: int = 0
    limit: int = DEFAULT_LIMIT

    def __post_init__(self) -> None:
        if not 0 <= self.limit <= MAX_LIMIT:
            raise QueryError(f"The limit must be from 0 to {MAX_LIMIT:,}.")
        if not 0 <= self.offset <= MAX_OFFSET:
            raise QueryError(
                f"The offset must be from 0 to {MAX_OFFSET:,}. To get further, narrow the query."
            )


@dataclass(frozen=True, slots=True)
class Hit:
    """One bug that a search found, with the query's words marked.

    `reasons` are the crash matcher's, where the query was an ICE line.
    """

    bug: Bug
    title: tuple[Segment, ...]
    excerpt: Excerpt | None
    reasons: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Results:
    """One page of what a search found, with the total and the facets of all of it.

    `sorts` are the orders that mean something here. `hints` say why nothing was found.
    """

    total: int
    sort: Sort
    sorts: tuple[Sort, ...]
    facets: tuple[Facet, ...]
    hints: tuple[str, ...]
    match: LogMatch | None
    hits: tuple[Hit, ...] = ()


def read_sort(name: str | None) -> Sort | None:
    try:
        return Sort(name) if name else None
    except ValueError:
        raise QueryError(f"There is no such order. The choices are {', '.join(Sort)}.") from None


def find(search: Search) -> Results:
    """Run a search, and give the page of results that it asks for."""
    intent = read_intent(search.query, search.tracker)
    keys, results = consult(lambda reader: _run(search, intent, search.limit, reader))
    highlighter = Highlighter(intent.to_highlight)
    excerpts = highlighter.excerpts(keys) if search.limit <= MAX_LIMIT_WITH_EXCERPTS else {}
    reasons = {one.bug.key: one.reasons for one in intent.match.results} if intent.match else {}
    hits = (
        Hit(bug, highlighter.title(bug.title), excerpts.get(bug.key), reasons.get(bug.key, ()))
        for bug in bugs_of(keys, LISTED_FIELDS)
    )
    return replace(results, hits=tuple(hits))


def find_keys(search: Search, most: int) -> list[int]:
    """The keys of the first `most` matches, in order and beyond the limit of a page."""
    intent = read_intent(search.query, search.tracker)
    return consult(lambda reader: _run(replace(search, offset=0), intent, most, reader))[0]


def matching_keys(node: Node) -> set[int]:
    """The keys of all bugs that match a parsed query now."""
    rows = consult(lambda reader: reader.values(plan_of(node, reader), ["key"]))
    return {key for (key,) in rows}


def bugs_of(keys: list[int], only: tuple[str, ...] = ()) -> Iterator[Bug]:
    """The bugs with these keys, in the order given.

    One that was removed a moment ago can still be in the index, and is left out.
    """
    for start in range(0, len(keys), MAX_LIMIT):
        some = keys[start : start + MAX_LIMIT]
        bugs = bugs_by_key(some, only)
        yield from (bugs[key] for key in some if key in bugs)


def _run(
    search: Search, intent: SearchIntent, limit: int, reader: Reader
) -> tuple[list[int], Results]:
    plan = intent.plan(reader)
    counting = reader.facets_soon(plan)

    def first_by(sorts: tuple[Sort, ...]) -> tuple[Sort, list[int]]:
        sort = search.sort if search.sort and search.sort in sorts else sorts[0]
        ranked = intent.ranking(plan) if sort is Sort.RELEVANCE else plan
        return sort, reader.top(ranked, _ORDERS.get(sort), search.offset, limit)

    sort, keys = first_by(_telling_sorts(intent, has_dates=True))
    total = total_of(counts := counting())
    sorts = _telling_sorts(intent, has_dates=counts.get(UNDATED, 0) < total)
    if sort not in sorts:  # Only the counts could tell that no match has a date.
        sort, keys = first_by(sorts)
    hints = () if total else _hints(search, intent, reader)
    return keys, Results(total, sort, sorts, read_facets(counts), hints, intent.match)


def _telling_sorts(intent: SearchIntent, *, has_dates: bool) -> tuple[Sort, ...]:
    tells = {
        Sort.RELEVANCE: intent.has_relevance,
        Sort.CHANGED: has_dates,
        Sort.OPENED: has_dates,
    }
    return tuple(sort for sort in Sort if tells.get(sort, True))


def _hints(search: Search, intent: SearchIntent, reader: Reader) -> tuple[str, ...]:
    if intent.match:
        return intent.match.advice
    if read_bug_names(search.query):
        return ("The archive has no mail on that bug.",)
    return hints_for(intent.node, reader)
