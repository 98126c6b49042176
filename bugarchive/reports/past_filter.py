"""A search applied to the past: state fields as they stood, other terms as the bug is now."""

from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any

from bugarchive.fold.history import unpack_branches
from bugarchive.reports.past import SpanRow
from bugarchive.search.engines.interface import AnyToken
from bugarchive.search.filters import filter_plan
from bugarchive.search.finding import matching_keys
from bugarchive.search.index import consult
from bugarchive.search.query import (
    UNKNOWN,
    And,
    Filter,
    Node,
    Not,
    Or,
    QueryError,
    leaves,
    parse_query,
)
from bugarchive.search.vocabulary import filter_token

Test = Callable[[SpanRow], bool]

PLAIN_FIELDS = ("component", "status", "resolution", "priority", "severity", "milestone")
STATE_FIELDS = frozenset({*PLAIN_FIELDS, "is", "regression", "keyword", "assignee"})


def tidy_query(query: str) -> str:
    """A query on one line, since it goes into subjects and feeds."""
    query = " ".join(query.split())
    if not query.isprintable():
        raise QueryError("The query holds a control character.")
    return query


class PastFilter:
    """A query as a test of spans. `accepts` takes a row that has `bug_id` and the `columns`."""

    def __init__(self, query: str) -> None:
        self.query = tidy_query(query)
        self.columns: set[str] = set()
        self.accepts = self._test(parse_query(self.query)) if self.query else lambda row: True

    def _test(self, node: Node) -> Test:
        match node:
            case And(children) | Or(children) if not children or _asks_of_state(node):
                tests = [self._test(child) for child in children]
                combine = all if isinstance(node, And) else any
                return lambda row: combine(test(row) for test in tests)
            case Not(child):
                test = self._test(child)
                return lambda row: not test(row)
            case Filter("has", values) if "culprit" in values and len(values) > 1:
                return self._test(Or(tuple(Filter("has", (value,)) for value in values)))
            case Filter() if _asks_of_state(node):
                return self._state_test(node)
        keys = matching_keys(node)
        return lambda row: row.bug_id in keys

    def _state_test(self, term: Filter) -> Test:
        match term.field:
            case "is":
                columns = ("status", "is_closed", "branches")
                return self._on(lambda held: term.accepts(_states(*held)), *columns)
            case "regression":
                return self._on(lambda b: bool(b) and term.accepts(unpack_branches(b)), "branches")
            case "keyword":
                return self._on(lambda keywords: term.accepts(keywords.split()), "keywords")
            case "has":
                return self._on(bool, "culprits")
            case "assignee":
                return self._on(_assignee_test(term), "assignee")
        return self._on(term.accepts, term.field)

    def _on(self, passes: Callable[[Any], bool], *columns: str) -> Test:
        self.columns.update(columns)
        read, remembered = attrgetter(*columns), cache(passes)
        return lambda row: remembered(read(row))


def _asks_of_state(node: Node) -> bool:
    return any(
        leaf.field in STATE_FIELDS or (leaf.field == "has" and "culprit" in leaf.values)
        for leaf in leaves(node)
        if isinstance(leaf, Filter)
    )


def _assignee_test(term: Filter) -> Callable[[str | None], bool]:
    """The index knows which addresses go by a name, but only the logins of today's assignees."""
    plan = consult(lambda reader: filter_plan(term, reader))
    tokens = plan.tokens if isinstance(plan, AnyToken) else ()
    return lambda address: (
        filter_token(term.field, address or UNKNOWN) in tokens
        or term.accepts(address and address.partition("@")[0])
    )


def _states(status: str | None, is_closed: bool, branches: str | None) -> list[str]:
    by_status = ["closed" if is_closed else "open"] if status else []
    return by_status + ["regression"] * (branches is not None)
