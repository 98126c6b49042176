"""Read the archive as it was at one moment, whatever an ingest commits meanwhile."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar

from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction

from bugarchive.archive.models import Archive, PastCounter

_is_held_back = ContextVar("is_held_back", default=False)


@contextmanager
def consistent_reads() -> Iterator[None]:
    """A read transaction: every query inside sees the state that the first one saw.

    It neither waits for a writer nor makes one wait. Write nothing inside it: both databases
    refuse a write that rests on a state which is gone. Inside another transaction it does nothing.
    """
    if connection.in_atomic_block:
        yield
        return
    with _sqlite_taking_no_lock(), transaction.atomic():
        if connection.vendor == "postgresql":
            with connection.cursor() as cursor:
                cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
        token = _is_held_back.set(True)
        try:
            yield
        finally:
            _is_held_back.reset(token)


def is_in_lineage(counter: int, archive: Archive) -> bool:
    """Whether the archive is in the state that `counter` names, or has come through it."""
    if counter <= archive.counter or not _is_held_back.get():
        return counter == archive.counter or PastCounter.objects.filter(counter=counter).exists()
    # It may have got there since our reads began, which only another connection can see.
    tables = (model._meta.db_table for model in (Archive, PastCounter))
    query = " UNION ALL ".join(f'SELECT 1 FROM "{table}" WHERE counter = %s' for table in tables)
    with (
        closing(connections.create_connection(DEFAULT_DB_ALIAS)) as other,
        other.cursor() as cursor,
    ):
        cursor.execute(query, [counter, counter])
        return cursor.fetchone() is not None


@contextmanager
def _sqlite_taking_no_lock() -> Iterator[None]:
    """Our other transactions begin IMMEDIATE, which would queue a reader behind every writer."""
    if connection.vendor != "sqlite":
        yield
        return
    connection.ensure_connection()  # Connecting sets the mode.
    usual = connection.transaction_mode  # type: ignore[attr-defined]
    connection.transaction_mode = "DEFERRED"  # type: ignore[attr-defined]
    try:
        yield
    finally:
        connection.transaction_mode = usual  # type: ignore[attr-defined]
