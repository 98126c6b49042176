"""Complete the last word of a query: a field's name, or one of its values."""

import re
from dataclasses import dataclass

from bugarchive.gcc.markers import branch_order
from bugarchive.search.engines.interface import Reader
from bugarchive.search.index import consult
from bugarchive.search.query import MAX_LENGTH, UNKNOWN, write_term
from bugarchive.search.query.fields import (
    FIELDS,
    FieldKind,
    QueryField,
    field_abbreviated,
    field_named,
)
from bugarchive.search.vocabulary import filter_token, read_token

MAX_SUGGESTIONS = 12
SHORTEST_NAME = 2
_LAST_WORD = re.compile(
    r"""(?P<before> [(-]* )
        (?: (?P<name> [A-Za-z_-]* ) : (?P<earlier> (?:[^,:]*,)* ) (?P<value> [^,:]* )
          | (?P<start> [A-Za-z][A-Za-z-]* ) )
        # -status:NEW,AS   (compo""",
    re.VERBOSE,
)
_DATES = (">-1w", ">-1m", ">-1y", "today", UNKNOWN)


@dataclass(frozen=True, slots=True)
class Suggestion:
    """One way to finish the word being typed: `word` replaces it, and `label` is shown."""

    word: str
    label: str
    detail: str = ""


def complete(word: str) -> list[Suggestion]:
    """The field names or values that can finish a word.

    People are never offered: that would list their addresses.
    """
    found = _LAST_WORD.fullmatch(word) if len(word) <= MAX_LENGTH else None
    if found is None:
        return []
    if start := found["start"]:
        return _field_names(found["before"], start.lower())
    name = found["name"] or "component"
    if (field := field_named(name) or field_abbreviated(name)) is None:
        return []
    typed, head = found["value"].strip('"').lower(), word[: found.start("value")]
    values = [value for value in _offered(field) if typed in value.lower()]
    values.sort(key=lambda value: not value.lower().startswith(typed))
    return [Suggestion(head + _spelled(field, value), value) for value in values[:MAX_SUGGESTIONS]]


def known_values(field: str, reader: Reader) -> list[str]:
    """The values that bugs have, in lower case, the commonest first."""
    counts = reader.tokens("filters", filter_token(field, ""))
    values = (read_token(token)[1] for token in sorted(counts, key=lambda t: (-counts[t], t)))
    return [value for value in values if value != UNKNOWN or field == "tracker"]


def _field_names(before: str, start: str) -> list[Suggestion]:
    fitting = [field for field in FIELDS if field.name.startswith(start)]
    offered = fitting if len(start) >= SHORTEST_NAME else []
    return [Suggestion(f"{before}{f.name}:", f"{f.name}:", f.meaning) for f in offered]


def _offered(field: QueryField) -> list[str]:
    if field.kind is FieldKind.CHOICE:
        return [*field.choices, *[UNKNOWN] * field.from_mail]
    if field.kind is FieldKind.DATE:
        return list(_DATES)
    if field.kind not in (FieldKind.VALUE, FieldKind.BRANCH, FieldKind.TARGET):
        return []
    values = consult(lambda reader: known_values(field.name, reader))
    if field.kind is FieldKind.BRANCH:
        return sorted(values, key=branch_order, reverse=True)
    return [value for value in values if "@" not in value]


def _spelled(field: QueryField, value: str) -> str:
    return (
        value if field.kind is FieldKind.DATE else write_term(field.name, value).partition(":")[2]
    )
