"""Say why a query found nothing, where one of its terms is the likely cause."""

import re
from collections.abc import Iterator
from difflib import get_close_matches

from bugarchive.search.completion import known_values
from bugarchive.search.engines.interface import Reader
from bugarchive.search.query import NOTHING, UNKNOWN, Filter, Node, Text, leaves
from bugarchive.search.query.fields import FIELDS, FieldKind, field_named

CHOICES_SHOWN = 12
_LIKE_A_FIELD = re.compile(r"([a-z_-]{4,20}):[^:]+")
_LIKE_A_NEGATION = re.compile(r"-([a-z]{3,})")


def hints_for(node: Node, reader: Reader) -> tuple[str, ...]:
    """Sentences that name the terms which probably left a query without results."""
    if node == NOTHING:
        return ("Punctuation alone is not indexed: search for a word next to it.",)
    hints: list[str] = []
    for leaf in leaves(node, negated=False):
        if isinstance(leaf, Filter):
            hints += _about_values(leaf, reader)
        elif isinstance(leaf, Text):
            hints += _about_text(leaf.text, reader)
    return tuple(dict.fromkeys(hints))


def _about_values(term: Filter, reader: Reader) -> Iterator[str]:
    """Components and keywords are open sets: one that no bug has is no error, but gets a hint."""
    field = field_named(term.field)
    if field is None or field.kind not in (FieldKind.VALUE, FieldKind.BRANCH):
        return
    known = known_values(field.name, reader)
    for value in term.values:
        if known and value not in (*known, UNKNOWN):
            near = [one for one in known if value in one] + get_close_matches(value, known)
            choices = list(dict.fromkeys(near + known))
            rest = len(choices) - CHOICES_SHOWN
            shown = ", ".join(choices[:CHOICES_SHOWN]) + (f" and {rest:,} more" if rest > 0 else "")
            yield f"No bug has {field.name}:{value}. The choices are {shown}."


def field_meant_by(text: str) -> str | None:
    """The field that a term such as compnent:c, which is searched as text, nearly names."""
    found = _LIKE_A_FIELD.fullmatch(text.lower())
    names = [field.name for field in FIELDS]
    return next(iter(get_close_matches(found[1], names, n=1)), None) if found else None


def _about_text(text: str, reader: Reader) -> Iterator[str]:
    if found := _LIKE_A_FIELD.fullmatch(text):
        guess = f" Did you mean {name}:?" if (name := field_meant_by(text)) else ""
        yield f"{found[1]}: is not a field, so {text} was searched as text.{guess}"
    elif (found := _LIKE_A_NEGATION.fullmatch(text)) and not reader.frequency("text_wholes", text):
        yield f"{text} was searched as a compiler flag. To leave a word out, write NOT {found[1]}."
