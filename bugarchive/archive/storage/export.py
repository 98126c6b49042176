"""Write all that cannot be derived again from mail: the mail itself and the tombstones."""

import errno
import gzip
import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import IO

from django.conf import settings

from bugarchive.archive.models import Message, Tombstone
from bugarchive.archive.storage.compression import decompress
from bugarchive.archive.workers import Progress
from bugarchive.errors import UserError
from bugarchive.sources import RawMessage, TombstoneRecord, export_entries

BATCH_MESSAGES = 500
GZIP_LEVEL = 4
PASSING_ERRORS = (errno.ENOSPC, errno.EDQUOT, errno.EIO, errno.EFBIG)


@dataclass(slots=True)
class Exported:
    """How much an export has written."""

    messages: int = 0
    tombstones: int = 0


def export_to_stream(stream: IO[bytes] | gzip.GzipFile, on_progress: Progress) -> Exported:
    exported = Exported()
    stream.writelines(export_entries(_everything(exported, on_progress)))
    stream.flush()
    return exported


def export_to_file(path: Path, on_progress: Progress) -> Exported:
    """The file is either whole or as it was before. A name that ends in .gz is compressed."""
    if str(path.resolve()).startswith(str(Path(settings.DATA_DIR, "archive.sqlite3"))):
        raise UserError(f"{path} is the archive's own database: export to another file")
    try:
        with _replacing(path) as stream:
            if path.suffix.lower() != ".gz":
                return export_to_stream(stream, on_progress)
            with gzip.GzipFile(path.name, "wb", GZIP_LEVEL, stream, mtime=0) as packed:
                return export_to_stream(packed, on_progress)
    except OSError as error:
        if error.errno in PASSING_ERRORS:  # A command ends on these with "try again".
            raise OSError(error.errno, error.strerror, str(path)) from error
        raise UserError(f"cannot write {path}: {error.strerror or error}") from error


@contextmanager
def _replacing(path: Path) -> Iterator[IO[bytes]]:
    if path.exists() and not path.is_file():  # A pipe or a device must not be replaced.
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    with NamedTemporaryFile(dir=target.parent, prefix=f".{target.name}.", delete=False) as draft:
        try:
            yield draft
            draft.flush()
            os.fsync(draft.fileno())
            Path(draft.name).replace(target)
        finally:
            Path(draft.name).unlink(missing_ok=True)


def _everything(
    exported: Exported, on_progress: Progress
) -> Iterator[RawMessage | TombstoneRecord]:
    total, last = Message.objects.count(), 0
    messages = Message.objects.order_by("pk")
    columns = messages.values_list("pk", "packed", "tracker_given", "received")
    while rows := list(columns.filter(pk__gt=last)[:BATCH_MESSAGES]):
        for _, packed, tracker, received in rows:
            yield RawMessage(decompress(packed), tracker, received)
        last = rows[-1][0]
        exported.messages += len(rows)
        on_progress(exported.messages, max(total, exported.messages))
    # Last, so that they also cover mail that was forgotten while the export ran.
    for fingerprint in sorted(Tombstone.objects.values_list("fingerprint", flat=True)):
        exported.tombstones += 1
        yield TombstoneRecord(fingerprint)
