"""A folded bug as rows ready for the database. A column takes the fact's attribute of its name."""

import json
from collections.abc import Callable
from functools import cache
from operator import attrgetter
from typing import Any

from django.db import models

from bugarchive.archive.keys import bug_key
from bugarchive.archive.models import (
    Bug,
    BugBranch,
    CalendarNotice,
    Commit,
    Crash,
    Dependence,
    Event,
    FailureTerm,
    Link,
    Mention,
    ReportedFailure,
    Span,
    StoredStory,
    StoredTestimony,
    Workaround,
)
from bugarchive.archive.storage.testimonies import pack
from bugarchive.archive.storage.threads import pack_thread
from bugarchive.archive.storage.writing import Row, columns_of, database_time
from bugarchive.fold.bug import FoldedBug

Rows = dict[type[models.Model], list[Row]]

# PostgreSQL refuses an index entry of 2,700 bytes, and ours have up to three text columns.
MAX_INDEXED_BYTES = 800

# Each table that a bug owns, and the attribute of FoldedBug that fills it.
PARTS: dict[type[models.Model], str] = {
    BugBranch: "marked_branches",
    Mention: "claims",
    Commit: "commits",
    Crash: "crashes",
    ReportedFailure: "failures",
    Workaround: "workarounds",
    CalendarNotice: "notices",
    Span: "history.spans",
    Event: "history.events",
}
OWNED_TABLES: tuple[type[models.Model], ...] = (
    StoredStory,
    StoredTestimony,
    Dependence,
    Link,
    FailureTerm,
    *PARTS,
)


def rows_of(bug: FoldedBug, key: int, *, is_invented: bool) -> Rows:
    """The Bug row lacks its first two columns, key and stamp, which the writer knows."""
    rows: Rows = {
        Bug: [(*_reader(Bug, 2, -1)(bug.present), is_invented)],
        StoredStory: [(key, pack_thread(bug.thread))],
        StoredTestimony: [(key, pack(bug.testimony), None, None)],
        FailureTerm: [(key, term) for term in bug.failure_terms],
        Link: [
            (key, link.kind.value, bug_key(*target), *target, link.anchor)
            for link in bug.links
            for target in [(link.target_tracker, link.target_number)]
        ],
    }
    for model, attribute in PARTS.items():
        read = _reader(model, 1, None)
        rows[model] = [(key, *read(fact)) for fact in attrgetter(attribute)(bug)]
    return rows


@cache
def _reader(model: type[models.Model], start: int, stop: int | None) -> Callable[[Any], list[Any]]:
    columns = columns_of(model)[start:stop]
    get_values = attrgetter(*(column.name for column in columns))
    conversions = [
        (index, convert)
        for index, column in enumerate(columns)
        if (convert := _conversion(column)) is not None
    ]

    def read(fact: Any) -> list[Any]:
        values = list(get_values(fact))
        for index, convert in conversions:
            if values[index] is not None:
                values[index] = convert(values[index])
        return values

    return read


def _conversion(column: "models.Field[Any, Any]") -> Callable[[Any], object] | None:
    if isinstance(column, models.DateTimeField):
        return database_time
    if isinstance(column, models.JSONField):
        return _as_json
    if isinstance(column, models.TextField):
        return _fit_for_index if _is_indexed(column) else str
    return _fit_integer if column.get_internal_type() == "IntegerField" else None


def _fit_integer(value: object) -> object:
    """Refused here, its mail is set aside. Refused by the database, it would stop every ingest."""
    if isinstance(value, int) and value.bit_length() > 31:
        raise OverflowError(f"{value} is too large to store")
    return value


def _as_json(value: object) -> str:
    """Most are empty lists, which are not worth setting up an encoder for."""
    return "[]" if value in ([], ()) else json.dumps(value)


def _is_indexed(column: "models.Field[Any, Any]") -> bool:
    indexes = column.model._meta.indexes
    return vars(column)["db_index"] or any(column.name in index.fields for index in indexes)


def _fit_for_index(value: object) -> str:
    return str(value).encode()[:MAX_INDEXED_BYTES].decode(errors="ignore")
