"""Take mail from any source into the archive."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from bugarchive.archive.ingest.derive import fold_dirty_bugs, general_fault
from bugarchive.archive.ingest.faults import OurFault
from bugarchive.archive.ingest.store import StoreCounts, store_messages
from bugarchive.archive.ingest.tombstones import bury, fingerprint_of
from bugarchive.archive.keys import tracker_host
from bugarchive.archive.models import Message, Outcome
from bugarchive.archive.workers import Progress
from bugarchive.sources.items import Deletion, Item, RawMessage, TombstoneRecord, Unreadable


@dataclass(frozen=True, slots=True)
class Counts:
    """What became of the messages of one run.

    `not_bugmail` and `failed` count among the stored. `forgotten` mail met a tombstone.
    """

    read: int
    stored: int
    already_stored: int
    not_bugmail: int
    failed: int
    forgotten: int


class Ingest:
    """One run of ingest. Mail is safe once `store` returns, and `finish` makes bugs of it."""

    def __init__(self, tracker: str | None = None) -> None:
        if tracker:
            tracker_host(tracker)
        self.tracker = tracker
        self.unreadable: list[Unreadable] = []
        self.removed = 0
        self._tally = StoreCounts()

    def store(self, items: Iterable[Item]) -> None:
        fingerprints: list[str] = []
        store_messages(self._messages(items, fingerprints), self.tracker, self._tally)
        self.removed += bury(fingerprints)

    def _messages(self, items: Iterable[Item], fingerprints: list[str]) -> Iterator[RawMessage]:
        for item in items:
            match item:
                case RawMessage():
                    yield item
                case Deletion():
                    fingerprints.append(fingerprint_of(item.content))
                case TombstoneRecord():
                    fingerprints.append(item.fingerprint)
                case Unreadable():
                    self.unreadable.append(item)

    def finish(self, on_progress: Progress | None = None) -> Counts:
        fold_dirty_bugs(on_progress)
        tally = self._tally
        unread = Message.objects.filter(bug_key=None, stamp__gte=min(tally.stamps, default=0))
        rows = unread.values_list("stamp", "outcome") if tally.stamps else ()
        outcomes = Counter(outcome for stamp, outcome in rows if stamp in tally.stamps)
        if outcomes[Outcome.FAILED] and (reason := general_fault()):
            raise OurFault("no mail can be read", reason)
        return Counts(
            read=tally.read,
            stored=tally.stored,
            already_stored=tally.read - tally.stored - tally.forgotten,
            not_bugmail=outcomes[Outcome.NOT_BUGMAIL],
            failed=outcomes[Outcome.FAILED],
            forgotten=tally.forgotten,
        )


def ingest(items: Iterable[Item], tracker: str | None = None) -> Counts:
    run = Ingest(tracker)
    run.store(items)
    return run.finish()
