"""Follow a public-inbox through a git mirror of it."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import datetime
from pathlib import Path

from . import epoch, mirror
from .epoch import InboxCommit
from .following import TIMEOUT_SECONDS, Batch, Marks, Status, dump_position, load_position
from .items import Item
from .manifest import RemoteEpoch, remote_epochs

BATCH_MESSAGES = 50_000
# When more than this vanishes without a purge's marks, the inbox was rebuilt, not censored.
MAX_UNMARKED_PURGES = 100

_EMPTY_BLOB = "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
_UNSAFE_IN_NAME = re.compile(r"[^a-z0-9]+")

Step = tuple[Iterator[Item], Marks]


@dataclass(frozen=True, slots=True)
class Inbox:
    """A public-inbox as a source for `sync`. Its mirror is kept under `mirrors`."""

    url: str
    mirrors: Path
    timeout: float = TIMEOUT_SECONDS

    @property
    def folder(self) -> Path:
        """The mirror, laid out as an inbox so that `ingest` and public-inbox can read it."""
        name = _UNSAFE_IN_NAME.sub("-", self.url.partition("://")[2].lower())[:60]
        return self.mirrors / f"{name}{hashlib.sha256(self.url.encode()).hexdigest()[:8]}"

    def batches(self, position: str, since: datetime | None, on_status: Status) -> Iterator[Batch]:
        parts = load_position(position)
        on_status(f"Asking {self.url}")
        remotes = remote_epochs(self.url, self.timeout)
        for remote in remotes:
            part, newest = str(remote.number), remote is remotes[-1]
            repository = self.folder / "git" / f"{part}.git"
            marks = parts.get(part, Marks())
            if since and not newest and not marks.whole and not repository.exists():
                if mirror.is_tip_of(marks.start(since), remote):
                    continue
                if _seems_older(remote, since) and (
                    last := mirror.tip_if_older(repository, remote, since, self.timeout, on_status)
                ):
                    parts[part] = marks.moved(last, since)
                    yield Batch(iter(()), dump_position(parts))
                    continue
            # A manifest may be cached, so it never speaks for the epoch that grows.
            if newest or not mirror.is_current(repository, remote):
                mirror.fetch(repository, remote, self.timeout, on_status)
            for items, parts[part] in _steps(repository, marks, since, on_status):
                yield Batch(items, dump_position(parts))


def _seems_older(remote: RemoteEpoch, since: datetime) -> bool:
    return remote.modified is not None and remote.modified < since.timestamp()


def _steps(
    repository: Path, marks: Marks, since: datetime | None, on_status: Status
) -> Iterator[Step]:
    last = epoch.tip(repository)
    if last is None:
        return
    whole, purged = _reconcile(repository, marks.whole, last)
    recent, purged_recently = _reconcile(repository, marks.recent, last)
    if (whole, recent) != (marks.whole, marks.recent):
        marks = replace(marks, whole=whole, recent=recent)
        yield epoch.read_changes(repository, list(dict.fromkeys(purged + purged_recently))), marks
        mirror.tidy(repository, drop_old_history=True)
    if marks.start(since) == last:
        return
    changes = epoch.changes(repository, last, after=marks.start(since))
    if since:
        earliest = since.timestamp()
        changes = [change for change in changes if change.withdrawn or change.time >= earliest]
    for start in range(0, len(changes) or 1, BATCH_MESSAGES):
        on_status(f"Epoch {repository.stem}: {start:,} of {len(changes):,} messages")
        end = start + BATCH_MESSAGES
        place = changes[end - 1].commit if end < len(changes) else last
        yield epoch.read_changes(repository, changes[start:end]), marks.moved(place, since)
    mirror.tidy(repository, drop_old_history=False)


def _reconcile(
    repository: Path, place: str | None, last: str
) -> tuple[str | None, list[InboxCommit]]:
    """Where `place` now lies in a history that may have been rewritten, and what was purged."""
    if place is None or place == last:
        return place, []
    if not mirror.has_commit(repository, place):
        return None, []
    shared = mirror.common_ancestor(repository, place, last)
    if shared in (place, last):  # It grew, or the server was put back to an earlier state.
        return shared, []
    return shared, _purged(epoch.changes(repository, place), epoch.changes(repository, last))


def _purged(before: list[InboxCommit], after: list[InboxCommit]) -> list[InboxCommit]:
    remaining = {change.blob for change in after}
    messages = [change for change in before if change.blob != _EMPTY_BLOB]
    vanished = [change for change in messages if change.blob not in remaining]
    # public-inbox-purge leaves an empty file for each message; public-inbox-edit leaves no mark.
    marked = sum(change.blob == _EMPTY_BLOB for change in after)
    unmarked = min(MAX_UNMARKED_PURGES, len(messages) - len(vanished))
    if len(vanished) > marked + unmarked:
        return []
    return [replace(change, withdrawn=True) for change in vanished]
