"""Put a query's words together. As in Bugzilla's QuickSearch, OR binds tighter than AND."""

from collections import deque
from dataclasses import dataclass
from datetime import UTC, datetime

from bugarchive.search.query.lexer import Mark, Token, tokenize
from bugarchive.search.query.spacing import close_gaps
from bugarchive.search.query.terms import read_term, spell_out_leading_word
from bugarchive.search.query.tree import NOTHING, Node, Not, QueryError, all_of, any_of

MAX_LENGTH = 2000
MAX_TERMS = 100
MAX_DEPTH = 16


@dataclass(frozen=True, slots=True)
class Clause:
    """One of the conditions that all have to hold, and the text that asks for it alone."""

    node: Node
    source: str


def parse_query(text: str, now: datetime | None = None) -> Node:
    """The tree for a query; an empty one finds every bug. `now` anchors dates such as `-2w`."""
    return all_of(clause.node for clause in parse_clauses(text, now))


def parse_clauses(text: str, now: datetime | None = None) -> list[Clause]:
    """A query's conditions, all of which have to hold, each with its own text."""
    if len(text) > MAX_LENGTH:
        raise QueryError(f"The query has {len(text):,} characters; the limit is {MAX_LENGTH:,}.")
    typed, now = tokenize(text), now or datetime.now(UTC)
    if sum(token.mark is Mark.WORD for token in typed) > MAX_TERMS:
        raise QueryError(f"The query has more than {MAX_TERMS} terms, which is the limit.")
    tokens = deque(close_gaps(typed, now))
    if tokens and tokens[0].mark is Mark.WORD:
        leading = spell_out_leading_word(tokens.popleft().text)
        tokens.extendleft([Token(Mark.WORD, leading)] if leading else [])
    if not tokens:
        return []
    clauses = _Parser(tokens, now).conjunction(depth=0)
    # Punctuation alone is in no index; it must not pass for the empty query, which finds all.
    return clauses or [Clause(NOTHING, '""')]


class _Parser:
    """Recursive descent that forgives: an operator with nothing to work on is a plain word."""

    def __init__(self, tokens: deque[Token], now: datetime) -> None:
        self._tokens = tokens
        self._now = now

    def conjunction(self, depth: int) -> list[Clause]:
        clauses: list[Clause] = []
        while self._tokens and self._tokens[0].mark is not Mark.CLOSE:
            if clauses:
                self._take_operator(Mark.AND)
            if clause := self._alternatives(depth):
                clauses.append(clause)
        return clauses

    def _alternatives(self, depth: int) -> Clause | None:
        operands = [self._operand(depth)]
        while self._take_operator(Mark.OR):
            operands.append(self._operand(depth))
        if not (found := [operand for operand in operands if operand]):
            return None
        return Clause(any_of(one.node for one in found), " OR ".join(one.source for one in found))

    def _operand(self, depth: int) -> Clause | None:
        if depth > MAX_DEPTH:
            raise QueryError(f"The query nests more than {MAX_DEPTH} deep, which is the limit.")
        if self._take_operator(Mark.NOT):
            negated = self._operand(depth + 1)
            return Clause(Not(negated.node), f"NOT {negated.source}") if negated else None
        token = self._tokens.popleft()
        if token.mark is Mark.OPEN:
            return self._group(depth + 1)
        word = token.text if token.mark is Mark.WORD else f'"{token.text}"'
        node = read_term(word, self._now)
        return Clause(node, word) if node else None

    def _group(self, depth: int) -> Clause | None:
        clauses = self.conjunction(depth)
        self._tokens.popleft()
        if not clauses:
            return None
        source = " ".join(clause.source for clause in clauses)
        return Clause(all_of(clause.node for clause in clauses), f"({source})")

    def _take_operator(self, mark: Mark) -> bool:
        """Consume the operator if it is next and an operand follows it."""
        tokens = self._tokens
        if len(tokens) < 2 or tokens[0].mark is not mark or tokens[1].mark is Mark.CLOSE:
            return False
        tokens.popleft()
        return True
