"""How the matches divide by component, status, priority, branch and keyword."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass

from msgspec import Struct

from bugarchive.gcc.markers import branch_order
from bugarchive.search.query import UNKNOWN
from bugarchive.search.query.fields import FACETS
from bugarchive.search.vocabulary import facet_token, read_token


class FacetValue(Struct, frozen=True):
    """One value of a field, and how many of the matches have it."""

    value: str
    count: int


@dataclass(frozen=True, slots=True)
class Facet:
    """How the matches divide by one field.

    Adding `field:value` to the query leaves exactly that value's `count` bugs.
    """

    field: str
    values: tuple[FacetValue, ...]


def read_facets(counts: Mapping[str, int]) -> tuple[Facet, ...]:
    """The facets, from an engine's counts of facet tokens."""
    tallies: dict[str, Counter[str]] = {field: Counter() for field in FACETS}
    # Filters ignore case, so two trackers' "Core" and "core" are one value.
    spellings: dict[str, str] = {}
    for token, count in sorted(counts.items()):
        field, value = read_token(token)
        if field in tallies:
            tallies[field][spellings.setdefault(token.lower(), value)] += count
    return tuple(Facet(field, _in_order(field, tally)) for field, tally in tallies.items())


def counts_by(field: str, counts: Mapping[str, int]) -> Counter[str]:
    """One field's part of an engine's counts of facet tokens."""
    prefix = facet_token(field, "")
    return Counter({read_token(t)[1]: count for t, count in counts.items() if t.startswith(prefix)})


def total_of(counts: Mapping[str, int]) -> int:
    """How many bugs were counted. Each has one component, if only the unknown one."""
    return counts_by("component", counts).total()


def _in_order(field: str, tally: Counter[str]) -> tuple[FacetValue, ...]:
    values = sorted(tally)
    if field == "regression":
        values.sort(key=branch_order, reverse=True)
    elif field != "priority":
        values.sort(key=tally.__getitem__, reverse=True)
    values.sort(key=lambda value: value == UNKNOWN)
    return tuple(FacetValue(value, tally[value]) for value in values)
