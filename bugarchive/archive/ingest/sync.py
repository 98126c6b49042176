"""Take what is new from a public-inbox or an IMAP folder."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from hashlib import sha256
from pathlib import Path

from django.conf import settings
from django.db.models import F
from django.utils import timezone
from filelock import FileLock

from bugarchive.archive.ingest.run import Ingest
from bugarchive.archive.models import FollowedSource
from bugarchive.errors import UserError
from bugarchive.sources.following import Source, Status

LONGEST_BACK_OFF_SECONDS = 3600


def mirrors_folder() -> Path:
    return Path(settings.DATA_DIR, "mirrors")


def remembered_url() -> str:
    """The source that answered last, so that a mistyped address does not displace it."""
    source = FollowedSource.objects.order_by(F("reached").desc(nulls_last=True), "-pk").first()
    if source is None:
        raise UserError("no list is followed yet: give sync the URL of a public-inbox or of IMAP")
    return source.url


def pull(source: Source, run: Ingest, since: datetime | None, on_status: Status) -> None:
    """Store the new mail. Whenever this is stopped, the next call goes on from there."""
    with _only_reader(source, on_status):
        followed, _ = FollowedSource.objects.get_or_create(url=source.url)
        row = FollowedSource.objects.filter(pk=followed.pk)
        for batch in source.batches(followed.position, since, on_status):
            run.store(batch.items)
            row.update(position=batch.position, reached=timezone.now())
        row.update(reached=timezone.now())


@contextmanager
def _only_reader(source: Source, on_status: Status) -> Iterator[None]:
    """Other hosts need no lock: they have their own mirrors, and every saved position is true."""
    name = f"sync-{sha256(source.url.encode()).hexdigest()[:8]}.lock"
    on_status("Waiting for another sync")
    with FileLock(Path(settings.DATA_DIR, name)):
        yield


def pause_after(failures: int, interval: float) -> float:
    """Each failure in a row doubles the interval."""
    return min(interval * (1 << min(failures, 20)), max(interval, LONGEST_BACK_OFF_SECONDS))
