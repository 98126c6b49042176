"""Syntax highlighting, within a budget: Pygments is slow, and quadratic on some long lines."""

import re
from functools import cache, lru_cache
from html import escape
from itertools import groupby

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Token, _TokenType

MOST_PER_BLOCK = 4000
MOST_PER_PAGE = 12_000
LONGEST_LINE = 300

_LEXER_OF_LANGUAGE = {"assembly": "gas"}
_CLASS_OF_TOKEN = (
    (Token.Comment.Preproc, "keyword"),
    (Token.Comment.PreprocFile, "literal"),
    (Token.Comment, "remark"),
    (Token.Keyword, "keyword"),
    (Token.Operator.Word, "keyword"),
    (Token.Literal, "literal"),
    (Token.Name.Function, "name"),
    (Token.Name.Label, "name"),
    (Token.Generic.Inserted, "added"),
    (Token.Generic.Deleted, "removed"),
    (Token.Generic, "remark"),
)
_LONG_LINE = re.compile(rf"^.{{{LONGEST_LINE + 1}}}", re.MULTILINE)
# The lexer takes Arm's "#4" and "#:lo12:x" for the start of a comment.
_IMMEDIATE = re.compile(r"#[-:\d]")


class SyntaxHighlighter:
    """One page's highlighting. What is past the budget is shown plain."""

    def __init__(self) -> None:
        self._left = MOST_PER_PAGE

    def html(self, text: str, language: str) -> str:
        head = _head(text, min(MOST_PER_BLOCK, self._left))
        self._left -= len(head)
        return (_highlighted(head, language) if head else "") + escape(text[len(head) :])


def _head(text: str, limit: int) -> str:
    """The first whole lines of `text` that fit the limit, up to any long one."""
    head = text if len(text) <= limit else text[: text.rfind("\n", 0, limit) + 1]
    return head[: long_line.start()] if (long_line := _LONG_LINE.search(head)) else head


@lru_cache(maxsize=512)
def _highlighted(text: str, language: str) -> str:
    # Lexers need a final newline. Unlike get_tokens, this call leaves the text as it is.
    tokens = _lexer(language).get_tokens_unprocessed(text + "\n")
    pieces, at = [], 0
    for name, run in groupby(tokens, lambda token: _class_of(token[1])):
        end = at + sum(len(token[2]) for token in run)
        piece = escape(text[at:end])
        is_marked = name and not _IMMEDIATE.match(piece)
        pieces.append(f'<span class="{name}">{piece}</span>' if is_marked else piece)
        at = end
    return "".join(pieces) + escape(text[at:])


@cache
def _lexer(language: str) -> Lexer:
    return get_lexer_by_name(_LEXER_OF_LANGUAGE.get(language, language))


@cache
def _class_of(token: _TokenType) -> str | None:
    return next((name for family, name in _CLASS_OF_TOKEN if token[: len(family)] == family), None)
