"""Cut a query into words, operators and parentheses, leaving compiler text whole."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto

from bugarchive.search.query.fields import field_named


class Mark(Enum):
    """The kind of a token."""

    WORD = auto()
    OPEN = auto()
    CLOSE = auto()
    AND = auto()
    OR = auto()
    NOT = auto()


@dataclass(frozen=True, slots=True)
class Token:
    """A word, an operator or a parenthesis of a query, as it was typed."""

    mark: Mark
    text: str


_OPERATORS = {"AND": Mark.AND, "OR": Mark.OR, "|": Mark.OR, "NOT": Mark.NOT}
_BLANKS = re.compile(r"[\s\x00-\x1f\x7f\ud800-\udfff\ufeff\u200b]+")
# Phones and word processors curl the quotes that they are given.
_CURLY_QUOTES = str.maketrans("“”„", '"""')
_CHUNK = re.compile(r'(?:"[^"]*"|[^ "])+')
_PIECE = re.compile(r'"[^"]*"|.')
# `a|b` is a choice; `a||b`, `x|=1` and `operator|` are C.
_BAR_BETWEEN_TERMS = re.compile(r'(?<=[\w+")])(?<!operator)\|(?=[-\w:@"(])')
# An address as pages show it: reporter:ada at example dot org
_DISGUISED_ADDRESS = re.compile(
    r"(?<![^ (-])((?i:reporter|assignee|commenter): ?|@)"
    r"([\w.+-]{1,64}(?: dot [\w+-]+){0,4} at [\w-]+(?:(?: dot |\.)[\w-]+)+)"
)
# As other search boxes write a list: component:(c OR c++)
_VALUE_GROUP = re.compile(
    r'(?<![^ (-])([A-Za-z][A-Za-z_-]{1,20}): ?\(([^ ()"]+(?: OR [^ ()"]+)+)\)'
)


def tokenize(query: str) -> list[Token]:
    """A query's tokens, repaired so that every OPEN has its CLOSE and every quote its partner."""
    tokens: list[Token] = []
    unclosed: list[Mark] = []
    for chunk in _CHUNK.findall(_tidy(query)):
        tokens.extend(_cut(chunk, unclosed))
    return tokens + [Token(Mark.CLOSE, ")")] * unclosed.count(Mark.OPEN)


def _tidy(query: str) -> str:
    query = _BLANKS.sub(" ", query.translate(_CURLY_QUOTES))
    if query.count('"') % 2:
        query = "".join(query.rsplit('"', 1))
    return _DISGUISED_ADDRESS.sub(r'\1"\2"', _VALUE_GROUP.sub(_as_list, query))


def _as_list(group: re.Match[str]) -> str:
    return f"{group[1]}:{group[2].replace(' OR ', ',')}" if field_named(group[1]) else group[0]


def _cut(chunk: str, unclosed: list[Mark]) -> Iterator[Token]:
    """`unclosed` has OPEN for each open group, and WORD for each parenthesis as in `f(int,`."""
    word = ""
    for found in _PIECE.finditer(chunk):
        piece = found[0]
        if piece == "(" and word in ("", "-", *_OPERATORS):
            yield from [Token(Mark.NOT, "NOT")] if word == "-" else _word(word)
            yield Token(Mark.OPEN, "(")
            unclosed.append(Mark.OPEN)
        elif piece == ")" and unclosed and unclosed.pop() is Mark.OPEN:
            yield from _word(word)
            yield Token(Mark.CLOSE, ")")
        elif piece == "|" and _BAR_BETWEEN_TERMS.match(chunk, found.start()):
            yield from _word(word)
            yield Token(Mark.OR, "OR")
        else:
            if piece == "(":
                unclosed.append(Mark.WORD)
            word += piece
            continue
        word = ""
    yield from _word(word)


def _word(text: str) -> list[Token]:
    return [Token(_OPERATORS.get(text, Mark.WORD), text)] if text else []
