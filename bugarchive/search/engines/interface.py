"""What an engine has to do. It knows nothing of bugs, tokens or the query language.

Every text that it is given is already a row of tokens with blanks between them.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Protocol

PHRASE_FIELDS = ("summary", "text", "quoted", "code", "ice", "frame")
"""Their tokens have positions and frequencies."""
SET_FIELDS = ("summary_wholes", "text_wholes", "code_wholes", "crash_wholes", "filters", "facets")
"""Their tokens are only there or not. Those of `facets` can be counted."""
COLUMNS = ("key", "stamp", "number", "opened", "changed", "priority", "gravity")
"""One integer a document, from 0 to 2**63 - 1, to sort by, compare and read back."""

MAX_TOKEN_LENGTH = 2000
"""A longer token cannot be typed in a query, so it is left out."""


class DamagedIndex(Exception):
    """The index's files are missing or cannot be read."""


@dataclass(frozen=True, slots=True)
class IndexDocument:
    """One bug as the index holds it.

    `columns` has all of COLUMNS; its `key` is the document's identity.
    """

    columns: Mapping[str, int]
    tokens: Mapping[str, str]


@dataclass(frozen=True, slots=True)
class Phrase:
    """One token, or several in a row. Its score is multiplied by `weight`."""

    field: str
    tokens: tuple[str, ...]
    weight: float = 1.0


@dataclass(frozen=True, slots=True)
class AnyToken:
    """At least one of the tokens. It adds nothing to the score."""

    field: str
    tokens: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Between:
    """low <= column < high. It adds nothing to the score."""

    column: str
    low: int
    high: int


@dataclass(frozen=True, slots=True)
class Either:
    """At least one of the plans; with none, no document."""

    plans: tuple["Plan", ...]


@dataclass(frozen=True, slots=True)
class Every:
    """All of `required` (with none, every document) and none of `excluded`.

    `preferred` only adds to the score.
    """

    required: tuple["Plan", ...] = ()
    excluded: tuple["Plan", ...] = ()
    preferred: tuple["Plan", ...] = ()


@dataclass(frozen=True, slots=True)
class Flat:
    """The matches of `plan`, all with the same score."""

    plan: "Plan"
    score: float


Plan = Phrase | AnyToken | Between | Either | Every | Flat


@dataclass(frozen=True, slots=True)
class Order:
    """The column that hits are sorted by."""

    column: str
    descending: bool = True


class Reader(Hashable, Protocol):
    """The index as it was at one commit."""

    def size(self) -> int: ...

    def top(self, plan: Plan, order: Order | None, offset: int, limit: int) -> list[int]:
        """The keys of one stretch of the matches; the best first where there is no order."""

    def values(self, plan: Plan, columns: Sequence[str]) -> list[tuple[int, ...]]:
        """These columns of every match, in no order."""

    def facets(self, plan: Plan) -> dict[str, int]:
        """How many matches have each token of the field `facets`."""

    def facets_soon(self, plan: Plan) -> Callable[[], dict[str, int]]:
        """A function that gives `facets`, which an engine may count while its caller goes on."""

    def tokens(self, field: str, prefix: str) -> dict[str, int]:
        """The tokens that start so, with how many documents have each."""

    def frequency(self, field: str, token: str) -> int:
        """About how many documents have the token: replaced ones may still count."""


class Engine(Protocol):
    """An index in one folder. Whatever goes wrong in its files is a DamagedIndex."""

    def create(self) -> None: ...

    def write(self, removed: Iterable[int], added: Iterable[IndexDocument]) -> None:
        """Remove by key, then add, in one commit. One process writes at a time."""

    def reading(self) -> AbstractContextManager[Reader]: ...
