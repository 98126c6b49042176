"""Reports that an ingest has worked out for the archive as it left it, so that no visitor waits."""

from collections.abc import Mapping
from typing import TypeVar

from django.db import transaction
from msgspec import msgpack

from bugarchive.archive.models import StoredReport
from bugarchive.archive.storage import fixed_sql
from bugarchive.archive.storage.precomputed import edition
from bugarchive.archive.storage.writing import hold_counter_at, insert

Report = TypeVar("Report")

CURRENT = """SELECT packed FROM archive_storedreport
    WHERE name = ? AND edition = ? AND counter = (SELECT counter FROM archive_archive)"""


def stored_report(name: str, kind: type[Report]) -> Report | None:
    """None unless this code stored it, and the archive is still as it was then."""
    packed = fixed_sql.value(CURRENT, name, edition())
    return msgpack.decode(packed, type=kind) if packed else None


def replace_stored_reports(reports: Mapping[str, object], counter: int) -> None:
    """By name, as they were at `counter`. Storing them does not count as a change."""
    rows = [(name, counter, edition(), msgpack.encode(each)) for name, each in reports.items()]
    with transaction.atomic():
        if hold_counter_at(counter):  # Or another writer may have stored newer ones.
            StoredReport.objects.all().delete()
            insert(StoredReport, rows)
