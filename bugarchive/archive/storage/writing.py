"""Write transactions and bulk statements."""

import secrets
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from functools import cache
from typing import Any

from django.db import connection, models, transaction

from bugarchive.archive.models import Archive, DirtyBug, PastCounter

Row = tuple[Any, ...]

# Hashes land all over their indexes, so each batch changes thousands of pages. A writer keeps
# 128 MB of them in memory, and copies them out of the log every 128 MB, not after each batch.
WRITERS_PRAGMAS = ("PRAGMA cache_size=-128000", "PRAGMA wal_autocheckpoint=32000")
# Leaves room for 500,000 million writes.
LARGEST_STEP = 1 << 24


@contextmanager
def writing() -> Iterator[int]:
    """A write transaction and its stamp. Writers queue on the counter: stamps commit in order."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            for pragma in WRITERS_PRAGMAS:
                cursor.execute(pragma)
    with transaction.atomic():
        step = 1 + secrets.randbelow(LARGEST_STEP)
        Archive.objects.update(counter=models.F("counter") + step)
        stamp = Archive.current().counter
        insert(PastCounter, [(stamp - step,)], on_conflict="ON CONFLICT DO NOTHING")
        yield stamp


def hold_counter_at(counter: int) -> bool:
    """Whether the archive is still in that state. If so, writers wait for our transaction."""
    return bool(Archive.objects.select_for_update().filter(counter=counter).values_list("pk"))


def mark_dirty(keys: Iterable[int | None], stamp: int) -> None:
    """Mark these bugs to be folded again. Call it inside `writing()`."""
    rows = [(key, stamp, None) for key in set(keys) if key is not None]
    insert(DirtyBug, rows, on_conflict='ON CONFLICT ("key") DO UPDATE SET stamp = excluded.stamp')


@cache
def columns_of(model: type[models.Model]) -> tuple["models.Field[Any, Any]", ...]:
    return tuple(field for field in model._meta.fields if not field.auto_created)


def insert(model: type[models.Model], rows: Sequence[Row], on_conflict: str = "") -> None:
    """Rows hold database values in the order of `columns_of`. Six times faster than bulk_create."""
    if not rows:
        return
    names = [f'"{field.column}"' for field in columns_of(model)]
    into = f'INSERT INTO "{model._meta.db_table}" ({", ".join(names)}) VALUES'
    with connection.cursor() as cursor:
        if connection.vendor == "postgresql":
            from psycopg2.extras import execute_values

            # psycopg2's executemany makes a round trip for each row.
            with connection.wrap_database_errors:
                execute_values(cursor.cursor, f"{into} %s {on_conflict}", rows, page_size=500)
        else:
            cursor.executemany(f"{into} ({', '.join(['%s'] * len(names))}) {on_conflict}", rows)


def database_time(moment: datetime) -> str:
    """A UTC time as Django stores it in SQLite. PostgreSQL reads the same text."""
    return str(moment.replace(tzinfo=None))
