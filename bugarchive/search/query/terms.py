"""Read one word of a query: a field with its values, a short form of one, or plain text."""

import re
from datetime import datetime

from bugarchive.gcc.markers import branch_of_version
from bugarchive.gcc.priorities import PRIORITIES
from bugarchive.gcc.versions import read_version
from bugarchive.search.query.dates import read_period
from bugarchive.search.query.fields import (
    RESOLUTIONS,
    SHORTEST_ABBREVIATION,
    STATUSES,
    FieldKind,
    QueryField,
    field_abbreviated,
    field_named,
)
from bugarchive.search.query.tree import (
    UNKNOWN,
    Filter,
    Node,
    Not,
    QueryError,
    Text,
    any_of,
)
from bugarchive.search.tokens import parts

# The value cannot start with a colon: `target::hook` is C++.
_FIELD_TERM = re.compile(r"([A-Za-z][A-Za-z_-]*)(:|!=|=|(?=[<>]))([^:].*)")
_SHORT_FORMS = (
    (re.compile(r":([A-Za-z\"].*)"), "component"),
    (re.compile(r"@([\w\"].*)"), "assignee"),
    (re.compile(r"(P[1-5](?:-P?[1-5])?(?:,P[1-5])*)"), "priority"),
)
_VALUE = re.compile(r'(?:"[^"]*"|[^,"])+')
_PRIORITY_RANGE = re.compile(r"p?([1-5])(?:(?:-|\.\.)p?([1-5]))?")
_PRIORITY_BOUND = re.compile(r"([<>])(=?)p?([1-5])")
_BRANCH = re.compile(r"[0-9]{1,3}(?:\.[0-9]{1,2}){0,2}|trunk")
_NUMBER = re.compile(r"(?:pr|#)?0*([0-9]{1,10})")
_WORDS_FOR_EMPTY = ("none", "---")
_PLAIN_VALUE = re.compile(r"[\w+.*/@-]+")


def read_term(word: str, now: datetime) -> Node | None:
    """The condition that one word asks for; None for punctuation, such as `=` in pasted code."""
    if word.startswith("-"):
        # Only a field or a phrase is negated by a hyphen. Anything else is a compiler flag.
        rest = word[1:]
        negated = _text(rest) if rest.startswith('"') else _field_term(rest, now)
        return Not(negated) if negated else _text(word)
    return _field_term(word, now) or _text(word)


def spell_out_leading_word(word: str) -> str:
    """A query's first word, with QuickSearch's shorthand written as a field.

    QuickSearch lets a query begin with ALL, OPEN, or statuses or resolutions in capitals.
    """
    if word in ("ALL", "OPEN"):
        return "is:open" if word == "OPEN" else ""
    if word in ("MOV", "MOVE"):  # Instructions, far more often than the start of MOVED.
        return word
    for name, choices in (("status", STATUSES), ("resolution", RESOLUTIONS)):
        named = [_completions(start, choices) for start in word.split(",")]
        if word.isupper() and all(len(fitting) == 1 for fitting in named):
            return f"{name}:{','.join(fitting[0] for fitting in named)}"
    return word


def write_term(name: str, value: str) -> str:
    """The term that asks for exactly this value of a field, quoted where it has to be."""
    field = field_named(name)
    is_offered = (
        field is None
        or field.kind not in (FieldKind.CHOICE, FieldKind.BRANCH)
        or value in (*field.choices, *field.foreign, UNKNOWN)
        or (field.kind is FieldKind.BRANCH and _BRANCH.fullmatch(value))
    )
    if is_offered and _PLAIN_VALUE.fullmatch(value) and value.lower() not in _WORDS_FOR_EMPTY:
        return f"{name}:{value}"
    return '{}:"{}"'.format(name, value.replace('"', ""))


def _text(word: str, field: str | None = None) -> Text | None:
    text = word.replace('"', " ").strip()
    return Text(text, field) if parts(text) else None


def _field_term(word: str, now: datetime) -> Node | None:
    for pattern, name in _SHORT_FORMS:
        if short := pattern.fullmatch(word):
            word = f"{name}:{short[1]}"
    if not (found := _FIELD_TERM.fullmatch(word)):
        return None
    name, operator, value = found.groups()
    field = field_named(name) or (field_abbreviated(name) if operator == ":" else None)
    if field is None or not _takes(field, operator):
        return None
    try:
        node = _read_values(field, _VALUE.findall(value), now)
    except QueryError:
        # `reg:SI` is RTL and `id=x` is code: only the full `name:` is surely meant as a field.
        if operator == ":" and field_named(name):
            raise
        return None
    return Not(node) if operator == "!=" else node


def _takes(field: QueryField, operator: str) -> bool:
    if operator == "":
        return field.kind is FieldKind.DATE or field.name == "priority"
    return operator == ":" or field.kind is not FieldKind.TEXT


def _read_values(field: QueryField, values: list[str], now: datetime) -> Node:
    values = [value for value in values if value.strip('" ')]
    if not values:
        raise QueryError(f"{field.name}: needs a value, as in {field.example}")
    if field.kind is FieldKind.TEXT:
        # A comma inside brackets is C++, as in code:pair<int,int>.
        joined = ",".join(values)
        texts = [joined] if any(bracket in joined for bracket in "<([") else values
        return any_of(filter(None, (_text(text, field.name) for text in texts)))
    if field.kind is FieldKind.DATE:
        return any_of(_read_date(field, value.strip('"'), now) for value in values)
    if field.name == "status" and [value.lower() for value in values] == ["open"]:
        return Filter("is", ("open",))
    meant = (meaning for value in values for meaning in _read_value(field, value))
    return Filter(field.name, tuple(dict.fromkeys(meant)))


def _read_date(field: QueryField, value: str, now: datetime) -> Node:
    if value.lower() == UNKNOWN:
        return Filter(field.name, (UNKNOWN,))
    return read_period(field.name, value, now)


def _read_value(field: QueryField, typed: str) -> list[str]:
    value = typed.replace('"', "").strip().lower()
    if field.kind is FieldKind.NUMBER:
        if not (number := _NUMBER.fullmatch(value)):
            raise QueryError(f"{field.name}:{typed} is not a bug number, as in {field.example}")
        return [number[1]]
    if field.from_mail and typed.lower() in (UNKNOWN, *_WORDS_FOR_EMPTY):
        return [UNKNOWN]
    if field.kind is FieldKind.VERSION:
        return [_read_version(field, typed)]
    # Each Bugzilla can define its own statuses and priorities: quotes let any value through.
    if field.from_mail and typed.startswith('"'):
        return [value]
    if field.kind is FieldKind.CHOICE:
        return [choice.lower() for choice in _read_choice(field, value)]
    if field.kind is FieldKind.BRANCH and not _BRANCH.fullmatch(value):
        raise QueryError(
            f"{field.name}:{typed} is not a branch. Write one such as 16 or 4.9, "
            "or is:regression for any."
        )
    if field.kind is FieldKind.BRANCH:
        return [branch_of_version(value) or value]
    return [value]


def _read_version(field: QueryField, typed: str) -> str:
    if version := read_version(typed.replace('"', "")):
        return version.label if field.name == "affects" else str(version)
    raise QueryError(f"{field.name}:{typed} is not a version of GCC, as in {field.example}")


def _read_choice(field: QueryField, value: str) -> tuple[str, ...]:
    if field.name == "priority" and (priorities := _read_priorities(value)):
        return priorities
    if value in (choice.lower() for choice in field.choices + field.foreign):
        return (value,)
    if len(fitting := _completions(value, field.choices)) == 1:
        return fitting
    choices = ", ".join(field.choices + ((UNKNOWN,) if field.from_mail else ()))
    hint = " Put another tracker's own value in quotes." if field.from_mail else ""
    raise QueryError(f"{field.name}:{value} is not known. The choices are {choices}.{hint}")


def _read_priorities(value: str) -> tuple[str, ...]:
    if found := _PRIORITY_RANGE.fullmatch(value):
        first, last = sorted((int(found[1]), int(found[2] or found[1])))
        return PRIORITIES[first - 1 : last]
    if found := _PRIORITY_BOUND.fullmatch(value):
        bound, included = int(found[3]), len(found[2])
        below = PRIORITIES[: bound - 1 + included]
        return below if found[1] == "<" else PRIORITIES[bound - included :]
    return ()


def _completions(start: str, choices: tuple[str, ...]) -> tuple[str, ...]:
    if len(start) < SHORTEST_ABBREVIATION:
        return ()
    return tuple(choice for choice in choices if choice.lower().startswith(start.lower()))
