"""A parsed query. Short forms are gone: `P1-3`, `:c++` and a leading `NEW` are plain filters."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from datetime import datetime

from bugarchive.errors import UserError

UNKNOWN = "unknown"
"""The value that asks for bugs whose field is empty, or was never told by their mail."""


class QueryError(UserError):
    """A query that cannot be run. The message says what to type instead."""


@dataclass(frozen=True, slots=True)
class Text:
    """A word or a phrase, as typed. `field` is summary, code, ice or frame; None is anywhere."""

    text: str
    field: str | None = None


@dataclass(frozen=True, slots=True)
class Filter:
    """A condition on a field: it has any of these values.

    The field has its full name and the values are in lower case, as in Filter("priority", ("p1",
    "p2")) or Filter("is", ("open",)).
    """

    field: str
    values: tuple[str, ...]

    def accepts(self, held: str | Iterable[str] | None) -> bool:
        """Whether a bug that holds this value, or these, passes. None is unknown."""
        present = [held] if held and isinstance(held, str) else list(held or ())
        return any(value.lower() in self.values for value in present or [UNKNOWN])


@dataclass(frozen=True, slots=True)
class Period:
    """A condition on a date: `opened` or `changed` is at or after `start` and before `end`.

    None leaves a side open.
    """

    field: str
    start: datetime | None
    end: datetime | None


@dataclass(frozen=True, slots=True)
class Not:
    child: "Node"


@dataclass(frozen=True, slots=True)
class And:
    children: tuple["Node", ...]


@dataclass(frozen=True, slots=True)
class Or:
    children: tuple["Node", ...]


Leaf = Text | Filter | Period
Node = Leaf | Not | And | Or

EVERYTHING = And(())
NOTHING = Or(())


def all_of(nodes: Iterable[Node]) -> Node:
    children = tuple(nodes)
    return children[0] if len(children) == 1 else And(children)


def any_of(nodes: Iterable[Node]) -> Node:
    children = tuple(nodes)
    return children[0] if len(children) == 1 else Or(children)


def leaves(node: Node, *, negated: bool = True) -> Iterator[Leaf]:
    """The terms of a tree; with `negated=False`, only those that no NOT stands above."""
    match node:
        case And(children) | Or(children):
            for child in children:
                yield from leaves(child, negated=negated)
        case Not(child):
            if negated:
                yield from leaves(child)
        case _:
            yield node
