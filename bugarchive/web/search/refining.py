"""The links that narrow, widen or reorder a search."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from urllib.parse import quote_plus

from msgspec import Struct

from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.search.facets import Facet
from bugarchive.search.finding import Results, Search, Sort
from bugarchive.search.query import UNKNOWN, Clause, Filter, parse_clauses, write_term
from bugarchive.web.search.addresses import address_of

FACET_VALUES_SHOWN = 7
FACET_VALUES_FOLDED = 60
_FACET_TITLES = {"regression": "Regression on branch"}
_WORDS_FOR_UNKNOWN = {"keyword": "none known", "regression": "not named"}
_SORT_LABELS = {
    Sort.RELEVANCE: "relevance",
    Sort.CHANGED: "last changed",
    Sort.OPENED: "last opened",
    Sort.PRIORITY: "priority",
    Sort.NUMBER: "highest number",
    Sort.OLDEST: "lowest number",
}


class Choice(Struct, frozen=True):
    """A link to a changed search. One that `is_current` stands for what is already asked."""

    label: str
    path: str
    count: str = ""
    is_current: bool = False


@dataclass(frozen=True, slots=True)
class FacetGroup:
    """One field's box beside the results: its commonest values, and the rest behind a fold."""

    title: str
    shown: list[Choice]
    folded: list[Choice]


def chips_of(search: Search, clauses: Sequence[Clause]) -> list[Choice]:
    """A search's conditions, each linked to the search without it."""
    sources = [clause.source for clause in clauses]
    chips = [
        Choice(source, address_of(_asking(search, sources[:at] + sources[at + 1 :])))
        for at, source in enumerate(sources)
    ]
    if search.tracker:
        chips.append(Choice(f"tracker:{search.tracker}", address_of(replace(search, tracker=None))))
    return chips


def sort_choices(search: Search, results: Results) -> list[Choice]:
    """The orders that mean something for these results, as links."""
    return [
        Choice(label, address_of(replace(search, sort=sort)), is_current=sort is results.sort)
        for sort, label in _SORT_LABELS.items()
        if sort in results.sorts
    ]


def facet_groups(
    search: Search, clauses: Sequence[Clause], chips: Sequence[Choice], results: Results
) -> list[FacetGroup]:
    """The facets as links that add a value to the query, or take it out again."""
    stem = address_of(_asking(search, [clause.source for clause in clauses])) + "+" * bool(clauses)
    undoing = dict(zip((clause.node for clause in clauses), chips, strict=False))

    def choices(facet: Facet) -> list[Choice]:
        made = []
        for one in facet.values[: FACET_VALUES_SHOWN + FACET_VALUES_FOLDED]:
            label, term, in_address = _spelled(facet.field, one.value)
            path = chip.path if (chip := undoing.get(term)) else stem + in_address
            made.append(Choice(label, path, f"{one.count:,}", bool(chip)))
        return made

    telling = (facet for facet in results.facets if any(v.value != UNKNOWN for v in facet.values))
    return [_group(facet.field, choices(facet)) for facet in telling]


def _asking(search: Search, sources: list[str]) -> Search:
    """A word such as NEW means a status at the front of a query, unless ALL stands before it."""
    query = " ".join(sources)
    return replace(search, query=f"ALL {query}" if sources and _is_misread(sources[0]) else query)


@lru_cache(maxsize=256)
def _is_misread(first_source: str) -> bool:
    return [clause.source for clause in parse_clauses(first_source)] != [first_source]


@lru_cache(maxsize=1024)
def _spelled(field: str, value: str) -> tuple[str, Filter, str]:
    """A facet's value as a label, as a query's term, and as that term in an address."""
    label = _WORDS_FOR_UNKNOWN.get(field, value) if value == UNKNOWN else hide_addresses(value)
    return label, Filter(field, (value.lower(),)), quote_plus(write_term(field, value), ":")


def _group(field: str, choices: list[Choice]) -> FacetGroup:
    # A fold of one or two lines would save nothing.
    cut = FACET_VALUES_SHOWN if len(choices) > FACET_VALUES_SHOWN + 2 else len(choices)
    return FacetGroup(_FACET_TITLES.get(field, field.capitalize()), choices[:cut], choices[cut:])
