"""Reads that every page makes, as plain SQL: the ORM takes ten times as long to build a query as
the database takes to answer it.

In a statement, `?` stands for the next value. A list or a set becomes `(a, b, ...)`, for `IN`.
"""

from collections import namedtuple
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from functools import cache, lru_cache, partial
from typing import Any, TypeVar, cast
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.base import ModelState
from msgspec import json

M = TypeVar("M", bound=models.Model)
Conversion = Callable[[Any], Any]


def rows(sql: str, *values: object) -> list[tuple[Any, ...]]:
    """The rows of a statement, as the driver gives them."""
    lengths, flat = list[int | None](), list[Any]()
    for value in values:
        if isinstance(value, (list, set, frozenset)):
            lengths.append(len(value))
            flat += value
        else:
            lengths.append(None)
            flat.append(value)
    database = connections[DEFAULT_DB_ALIAS]
    is_watched = database.execute_wrappers or database.queries_logged
    if database.vendor == "sqlite" and database.in_atomic_block and not is_watched:
        # Django's cursor takes ten times as long as SQLite does to find a row.
        with database.wrap_database_errors:
            found = database.connection.execute(_statement(sql, "?", *lengths), flat).fetchall()
            return cast("list[tuple[Any, ...]]", found)
    with database.cursor() as cursor:
        cursor.execute(_statement(sql, "%s", *lengths), flat)
        return list(cursor.fetchall())


@lru_cache(maxsize=1000)
def _statement(sql: str, mark: str, *lengths: int | None) -> str:
    first, *rests = sql.split("?")
    marks = (mark if n is None else f"({', '.join([mark] * n) or 'NULL'})" for n in lengths)
    return first + "".join(each + rest for each, rest in zip(marks, rests, strict=True))


def named_rows(table: str, columns: tuple[str, ...], condition: str, *values: object) -> list[Any]:
    """Some columns as named tuples, for all that follows WHERE. None is converted.

    A column may be an expression that ends in "AS name". Its values then come first.
    """
    sql = f"SELECT {', '.join(columns)} FROM {table} WHERE {condition}"
    return list(map(_row_maker(columns), rows(sql, *values)))


def value(sql: str, *values: object) -> Any:
    """The first column of the first row, or None."""
    found = rows(sql, *values)
    return found[0][0] if found else None


def instances(
    model: type[M], condition: str, *values: object, only: tuple[str, ...] = ()
) -> list[M]:
    """The rows of a model's table for all that follows WHERE, as the ORM would give them."""
    start, names, conversions = _reading(model, only)
    found = []
    for row in rows(start + condition, *values):
        fields = dict(zip(names, row))  # noqa: B905 (the columns are the names)
        for name, convert in conversions:
            if fields[name] is not None:
                fields[name] = convert(fields[name])
        fields["_state"] = state = ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        instance = object.__new__(model)
        instance.__dict__ = fields
        found.append(instance)
    return found


def by_key(model: type[M], keys: Collection[int], only: tuple[str, ...] = ()) -> dict[int, M]:
    """As the ORM's `in_bulk`, for fewer keys than a statement may have values."""
    column = model._meta.pk.column
    found = instances(model, f'"{column}" IN ?', set(keys), only=only) if keys else []
    return {row.pk: row for row in found}


def aware(moment: datetime) -> datetime:
    """SQLite's times are in UTC and do not say so."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def column_of(field: "models.Field[Any, Any]") -> tuple[str, Conversion | None]:
    """What to select for a field, and what makes the ORM's value of that."""
    name = f'{field.model._meta.db_table}."{field.column}"'
    if connections[DEFAULT_DB_ALIAS].vendor == "sqlite":
        # Django converts a bare column of these two types in Python. An expression escapes that.
        if isinstance(field, models.DateTimeField):
            return f"{name} || '+00:00'", datetime.fromisoformat
        if isinstance(field, models.BooleanField):
            return f"+{name}", bool
    if isinstance(field, models.UUIDField):
        return name, lambda stored: UUID(str(stored))
    return name, json.decode if isinstance(field, models.JSONField) else None


@cache
def _row_maker(columns: tuple[str, ...]) -> Callable[[tuple[Any, ...]], Any]:
    """A named tuple's `_make`, without its check of the length, which is done in Python."""
    return partial(tuple.__new__, namedtuple("Row", [each.split()[-1] for each in columns]))


@cache
def _reading(
    model: type[models.Model], only: tuple[str, ...]
) -> tuple[str, list[str], list[tuple[str, Conversion]]]:
    wanted = (field for field in model._meta.fields if not only or field.name in only)
    columns = {field.attname: column_of(field) for field in wanted}
    selected = ", ".join(column for column, _ in columns.values())
    conversions = [(name, convert) for name, (_, convert) in columns.items() if convert]
    return f"SELECT {selected} FROM {model._meta.db_table} WHERE ", list(columns), conversions
