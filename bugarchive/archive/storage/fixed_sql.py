"""Reads that every page makes, as plain SQL: the ORM takes ten times as long to build a query as
the database takes to answer it.

In a statement, `?` stands for the next value. A list or a set becomes `(a, b, ...)`, for `IN`.
"""

from collections import namedtuple
from collections.abc import Callable, Collection
from datetime import UTC, datetime
from functools import cache
from typing import Any, TypeVar
from uuid import UUID

from django.db import DEFAULT_DB_ALIAS, connections, models
from django.db.models.base import ModelState
from msgspec import json

M = TypeVar("M", bound=models.Model)
Conversion = Callable[[Any], Any]


def rows(sql: str, *values: object) -> list[tuple[Any, ...]]:
    """The rows of a statement, as the driver gives them."""
    first, *rests = sql.split("?")
    pieces, flat = [first], list[Any]()
    for value, rest in zip(values, rests, strict=True):
        if isinstance(value, list | set | frozenset):
            pieces.append(f"({', '.join(['%s'] * len(value)) or 'NULL'})")
            flat += value
        else:
            pieces.append("%s")
            flat.append(value)
        pieces.append(rest)
    with connections[DEFAULT_DB_ALIAS].cursor() as cursor:
        cursor.execute("".join(pieces), flat)
        return list(cursor.fetchall())


def named_rows(table: str, columns: tuple[str, ...], condition: str, *values: object) -> list[Any]:
    """Some columns as named tuples, for all that follows WHERE. None is converted."""
    sql = f"SELECT {', '.join(columns)} FROM {table} WHERE {condition}"
    return list(map(_row_type(columns)._make, rows(sql, *values)))


def value(sql: str, *values: object) -> Any:
    """The first column of the first row, or None."""
    found = rows(sql, *values)
    return found[0][0] if found else None


def instances(model: type[M], condition: str, *values: object) -> list[M]:
    """The rows of a model's table for all that follows WHERE, as the ORM would give them."""
    start, names, conversions = _reading(model)
    found = []
    for row in rows(start + condition, *values):
        instance = model.__new__(model)
        fields = instance.__dict__
        fields.update(zip(names, row, strict=True))
        for name, convert in conversions:
            if fields[name] is not None:
                fields[name] = convert(fields[name])
        fields["_state"] = state = ModelState()
        state.adding, state.db = False, DEFAULT_DB_ALIAS
        found.append(instance)
    return found


def by_key(model: type[M], keys: Collection[int]) -> dict[int, M]:
    """As the ORM's `in_bulk`, for fewer keys than a statement may have values."""
    column = model._meta.pk.column
    return {row.pk: row for row in instances(model, f'"{column}" IN ?', set(keys))} if keys else {}


def aware(moment: datetime) -> datetime:
    """SQLite's times are in UTC and do not say so."""
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)


def conversion_of(field: "models.Field[Any, Any]") -> Conversion | None:
    """What makes the ORM's value of the driver's, where the two differ."""
    if isinstance(field, models.DateTimeField):
        return aware
    if isinstance(field, models.UUIDField):
        return lambda stored: UUID(str(stored))
    return json.decode if isinstance(field, models.JSONField) else None


@cache
def _row_type(columns: tuple[str, ...]) -> Any:
    return namedtuple("Row", columns)


@cache
def _reading(model: type[models.Model]) -> tuple[str, list[str], list[tuple[str, Conversion]]]:
    fields = model._meta.fields
    columns = ", ".join(f'"{field.column}"' for field in fields)
    conversions = [(f.attname, convert) for f in fields if (convert := conversion_of(f))]
    start = f"SELECT {columns} FROM {model._meta.db_table} WHERE "
    return start, [field.attname for field in fields], conversions
