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
from bugarchive.bugmail.envelope import OTHER_MAIL, REPLY_MAIL
from bugarchive.bugmail.list_digests import mails_in_digest
from bugarchive.sources import canonical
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
    """One run of ingest. Mail is safe once `store` returns, and `finish` makes bugs of it.

    `unreadable` is input that was not stored. `without_bug` is stored mail that gave no bug,
    though it looks like bugmail or no other mail of the run gave one.
    """

    def __init__(self, tracker: str | None = None) -> None:
        if tracker:
            tracker_host(tracker)
        self.tracker = tracker
        self.unreadable: list[Unreadable] = []
        self.without_bug: list[Unreadable] = []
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
                    # An export holds messages as they were stored.
                    inner = [] if item.received else mails_in_digest(item.content)
                    for number, content in enumerate(inner, 1):
                        yield RawMessage(canonical(content), origin=f"{item.origin}, part {number}")
                    if not inner:
                        yield item
                case Deletion():
                    gone = (item.content, *map(canonical, mails_in_digest(item.content)))
                    fingerprints += map(fingerprint_of, gone)
                case TombstoneRecord():
                    fingerprints.append(item.fingerprint)
                case Unreadable():
                    self.unreadable.append(item)

    def finish(self, on_progress: Progress | None = None) -> Counts:
        fold_dirty_bugs(on_progress)
        tally = self._tally
        unread = Message.objects.filter(bug_key=None, stamp__gte=min(tally.stamps, default=0))
        columns = unread.values_list("stamp", "outcome", "digest", "reason") if tally.stamps else ()
        rows = [row for row in columns if row[0] in tally.stamps]
        outcomes = Counter(outcome for _, outcome, *_ in rows)
        self.without_bug = [
            Unreadable(tally.origins.get(bytes(digest)) or f"message {digest.hex()}", reason)
            for *_, digest, reason in rows
            if len(rows) == tally.read or reason not in (OTHER_MAIL, REPLY_MAIL)
        ]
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
