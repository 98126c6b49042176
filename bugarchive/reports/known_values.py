"""Catch a mistyped value in a report's query, which would otherwise pass for "nothing happened"."""

from collections.abc import Iterator
from difflib import get_close_matches

from django.utils import timezone

from bugarchive.archive.models import Span
from bugarchive.archive.queries.authors import author_addresses
from bugarchive.archive.queries.lookup import known_tracker
from bugarchive.bugmail.addresses import disguise, hide_addresses
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.errors import UserError
from bugarchive.gcc.bugzilla_values import VALUES_BY_FIELD, series_until
from bugarchive.gcc.markers import TRUNK, branch_of_version
from bugarchive.gcc.versions import Version
from bugarchive.reports.past_filter import tidy_query
from bugarchive.reports.people import BUGZILLA_ROLES, SEARCHED_ROLES, people_like
from bugarchive.search.completion import known_values
from bugarchive.search.finding import Search, find
from bugarchive.search.hints import field_meant_by
from bugarchive.search.index import consult
from bugarchive.search.query import (
    UNKNOWN,
    Filter,
    QueryError,
    Text,
    leaves,
    parse_query,
    write_term,
)

MOST_OFFERED = 5
LEAST_LIKENESS = 0.5
# What people type for a name that shares too few letters with it.
NICKNAMES = {"cpp": ["c++", "preprocessor"], "cxx": ["c++"], "ice": ["ice-on-valid-code"]}
VERSION_FIELDS = ("milestone", "version")
# A bug may have had a value that none has now.
PAST_FIELDS = ("component", "severity", "milestone", "assignee")
# GCC may well have these, though no bug here does.
OPEN_FIELDS = ("id", "target", "pass", "rev", "caused-by", "fixed-by")
MOST_OPEN_VALUES = 50


def check_query(query: str) -> None:
    """Raises UserError for a value that neither the archive nor GCC has, with the nearest ones."""
    for field, value in _values(query := tidy_query(query)):
        check_value(field, value)
    for term in _unseen_words(query):
        if not term.field and (name := field_meant_by(term.text)):
            raise QueryError(f"{term.text[:80]!r} names no field, and no bug has it. Try {name}:")


def check_value(field: str, value: str) -> None:
    """As `check_query`, for one value in lower case."""
    if field == "tracker":
        known_tracker(value)
    elif mistake := _mistake(field, value):
        raise QueryError(mistake)


def check_version(version: Version | None, tracker: str) -> None:
    """Raises UserError for a version of which no digest could ever say anything."""
    if version and tracker != GCC_TRACKER:
        raise UserError(f"a version of GCC says nothing of the bugs of {tracker}")
    if version and version.branch not in (series := series_until(timezone.now().year)):
        raise UserError(f"there is no GCC {version.branch}: the newest series is {series[0]}")


def doubts_about(query: str) -> list[str]:
    """A sentence for each value that `check_query` refuses, and one for those that no bug has."""
    values = list(_values(query))
    doubts = [mistake for field, value in values if (mistake := _mistake(field, value))]
    terms = [write_term(field, value) for field, value in values if field in OPEN_FIELDS]
    unseen = [term for term in terms[:MOST_OPEN_VALUES] if not _finds_any(term)]
    if unseen := unseen + [_typed(term) for term in _unseen_words(query)]:
        doubts.append(
            f"No bug in the archive has {', '.join(unseen)}, so nothing is known of that."
        )
    return doubts


def _values(query: str) -> Iterator[tuple[str, str]]:
    for leaf in leaves(parse_query(query)):
        if isinstance(leaf, Filter):
            yield from ((leaf.field, value) for value in leaf.values if value != UNKNOWN)


def _unseen_words(query: str) -> list[Text]:
    wanted = [leaf for leaf in leaves(parse_query(query), negated=False) if isinstance(leaf, Text)]
    return [term for term in wanted[:MOST_OPEN_VALUES] if not _finds_any(_typed(term))]


def _typed(term: Text) -> str:
    words = term.text.replace('"', " ")
    return f'{term.field}:"{words}"' if term.field else f'"{words}"'


def _mistake(field: str, value: str) -> str | None:
    if field in SEARCHED_ROLES:
        return _mistaken_person(field, value)
    series = [*series_until(timezone.now().year), TRUNK]
    of_gcc = series if field in ("regression", *VERSION_FIELDS) else VALUES_BY_FIELD.get(field)
    is_version = field in VERSION_FIELDS and branch_of_version(value) in series
    if of_gcc is None or value in of_gcc or value == UNKNOWN or is_version:
        return None
    held = consult(lambda reader: known_values(field, reader))
    if value in held or _was_held(field, value):
        return None
    real = list(dict.fromkeys([*held, *of_gcc]))
    near = [each for each in real if each in NICKNAMES.get(value, ()) or value in each]
    near += get_close_matches(value, real, MOST_OFFERED, LEAST_LIKENESS)
    offered = list(dict.fromkeys(near or real))[:MOST_OFFERED]
    return f"Neither the archive nor GCC has {field}:{value[:80]}. Try {', '.join(offered)}."


def _mistaken_person(field: str, value: str) -> str | None:
    """Whoever has any part in the archive may yet be given a bug, or be blamed for one."""
    roles = (write_term(role, value) for role in BUGZILLA_ROLES)
    if any(map(_finds_any, roles)) or author_addresses(value) or _was_held(field, value):
        return None
    near = ", ".join(disguise(person.address) for person in people_like(value))
    term = hide_addresses(f"{field}:{value[:80]}")
    return f"The archive knows nobody for {term}." + f" Try {near}." * bool(near)


def _finds_any(term: str) -> bool:
    return bool(find(Search(term, limit=0)).total)


def _was_held(field: str, value: str) -> bool:
    return field in PAST_FIELDS and Span.objects.filter(**{f"{field}__iexact": value}).exists()
