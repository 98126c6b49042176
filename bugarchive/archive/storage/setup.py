"""Make the data folder and the database ready for a command."""

import os
from pathlib import Path

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import connection
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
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


def prepare_for_export() -> None:
    """As `prepare_archive`, but a read-only data folder, such as a backup, is opened as it is.

    No migration has changed the mail's or the tombstones' columns, so none is needed.
    """
    folder: Path = settings.DATA_DIR
    if not folder.is_dir() or os.access(folder, os.W_OK):
        prepare_archive()
        return
    if connection.vendor == "sqlite":
        file = Path(connection.settings_dict["NAME"])
        log = file.with_name(f"{file.name}-wal")
        # SQLite would make a write-ahead log even to read. One that is there may hold mail.
        mode = "mode=ro" if log.exists() and log.stat().st_size else "immutable=1"
        connection.settings_dict |= {"NAME": f"{file.as_uri()}?{mode}", "OPTIONS": {}}
    _is_behind()  # It refuses a newer archive.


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
        if connection.introspection.table_names():
            call_command("migrate", verbosity=0, skip_checks=True)
        else:
            _create_tables()
        if is_shared:
            cursor.execute("SELECT pg_advisory_unlock(%s)", [ADVISORY_LOCK])


def _create_tables() -> None:
    """In an empty database, as the migrations would leave it but in a fifth of their time."""
    recorder = MigrationRecorder(connection)
    with connection.schema_editor() as editor:
        for model in apps.get_models():
            editor.create_model(model)
        editor.create_model(recorder.Migration)
        names = sorted(MigrationLoader(None).graph.nodes)
        recorder.migration_qs.bulk_create(recorder.Migration(app=a, name=n) for a, n in names)
