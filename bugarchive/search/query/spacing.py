"""Close the gaps in a field that was typed with blanks: `component: c++`, `opened > 2025`."""

import re
from datetime import datetime

from bugarchive.search.query.fields import FieldKind, QueryField, field_named
from bugarchive.search.query.lexer import Mark, Token
from bugarchive.search.query.terms import read_term
from bugarchive.search.query.tree import QueryError, Text, leaves

MOST_WORDS_OF_A_FIELD = 12
_SPACED_FIELD = re.compile(
    r"""(?P<negation> -? )
        (?P<name> [A-Za-z][A-Za-z_-]* (?: [ ][A-Za-z]+ ){0,2}? )
        (?P<operator> [ ]?: (?: [ ]?[<>]=? )? | [ ]?[<>]=? ) [ ]?
        (?P<values> (?: "[^"]*" | [^ ,":] | ,[ ]? | (?<![ :]): )+ )
        # Target Milestone: 14.3   -status : NEW, ASSIGNED   opened: > 2025""",
    re.VERBOSE,
)
_QUOTED = re.compile(r'"[^"]*"')
_GAP_IN_LIST = re.compile(f"({_QUOTED.pattern})|, ")
# Sentences end in these words too, as in "wrong code: ..." and "during RTL pass: expand".
_ALSO_PROSE = ("code", "frame", "ice", "pass")


def close_gaps(tokens: list[Token], now: datetime) -> list[Token]:
    """The tokens, with each run of words that spells one valid field term made into that term.

    Words that would make a bad term stay words: "exit status: 1" is a compiler's message.
    """
    closed: list[Token] = []
    at = 0
    while at < len(tokens):
        follows_text = bool(closed) and _is_text(closed[-1], now)
        count, token = _longest_field(tokens[at : at + MOST_WORDS_OF_A_FIELD], follows_text, now)
        closed.append(token)
        at += count
    return closed


def _longest_field(tokens: list[Token], follows_text: bool, now: datetime) -> tuple[int, Token]:
    """How many of the tokens make one term, and that term; else just the first token."""
    words = next((at for at, one in enumerate(tokens) if one.mark is not Mark.WORD), len(tokens))
    for count in range(words, 1, -1):
        found = _SPACED_FIELD.fullmatch(" ".join(token.text for token in tokens[:count]))
        if found and _is_meant_as_field(found, follows_text):
            name, operator = found["name"].replace(" ", "_"), found["operator"].replace(" ", "")
            values = _GAP_IN_LIST.sub(lambda gap: gap[1] or ",", found["values"])
            term = Token(Mark.WORD, f"{found['negation']}{name}{operator}{values}")
            if _is_field(term, now):
                return count, term
    return 1, tokens[0]


def _is_meant_as_field(found: re.Match[str], follows_text: bool) -> bool:
    field = field_named(found["name"].replace(" ", "_"))
    # Thousands of summaries begin "ICE: ".
    if field is None or found["name"] == "ICE":
        return False
    if ", " in _QUOTED.sub("", found["values"]) and not _takes_spaced_list(field, found):
        return False
    return not (follows_text and field.name in _ALSO_PROSE)


def _takes_spaced_list(field: QueryField, found: re.Match[str]) -> bool:
    """In `component:c, lambda` the comma is likelier a slip than the start of a list."""
    if field.kind is FieldKind.TEXT or ":" in found["values"]:
        return False
    has_known_values = field.kind in (FieldKind.CHOICE, FieldKind.BRANCH, FieldKind.NUMBER)
    return has_known_values or found.end("operator") < found.start("values")


def _is_field(token: Token, now: datetime) -> bool:
    try:
        node = read_term(token.text, now)
    except QueryError:
        return False
    return node is not None and not any(
        isinstance(leaf, Text) and leaf.field is None for leaf in leaves(node)
    )


def _is_text(token: Token, now: datetime) -> bool:
    return token.mark is Mark.WORD and not _is_field(token, now)
