"""Make the data folder and the database ready for a command."""

from pathlib import Path

from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from filelock import FileLock

from bugarchive.archive.models import Archive
from bugarchive.errors import UserError

ADVISORY_LOCK = 0x6275_6761  # Any number that other users of the PostgreSQL database avoid.


def prepare_archive() -> None:
    folder: Path = settings.DATA_DIR
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise UserError(f"cannot make the data folder {folder}: {error.strerror}") from error
    # Held for the look as well: SQLite does not wait when two processes first turn WAL on.
    with FileLock(folder / "migrate.lock"):
        if _is_behind():
            _migrate()
        Archive.current()


def _is_behind() -> bool:
    loader = MigrationLoader(connection)
    if set(loader.applied_migrations) - set(loader.graph.nodes):
        raise UserError("this archive was written by a newer bugarchive: upgrade to open it")
    return bool(set(loader.graph.nodes) - set(loader.applied_migrations))


def _migrate() -> None:
    is_shared = connection.vendor == "postgresql"
    with connection.cursor() as cursor:
        if is_shared:  # Other hosts have data folders, and so file locks, of their own.
            cursor.execute("SELECT pg_advisory_lock(%s)", [ADVISORY_LOCK])
        call_command("migrate", verbosity=0, skip_checks=True)
        if is_shared:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])
