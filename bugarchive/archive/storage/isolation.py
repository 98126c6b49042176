"""Read the archive as it was at one moment, whatever an ingest commits meanwhile."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection, transaction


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
        yield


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
