"""Derive everything again from the raw mail. No table is emptied, so the site keeps answering."""

from collections.abc import Iterator

from msgspec.structs import asdict

from bugarchive.archive.ingest.faults import OurFault
from bugarchive.archive.ingest.reading import Identification, identify, rejection_for
from bugarchive.archive.keys import number_of
from bugarchive.archive.models import Archive, Bug, Message
from bugarchive.archive.models.mail import DERIVED_VERSION
from bugarchive.archive.storage.chart_days import count_afresh
from bugarchive.archive.storage.compression import DAMAGE, decompress
from bugarchive.archive.storage.writing import mark_dirty, writing
from bugarchive.archive.workers import Progress, map_in_workers

BATCH_MESSAGES = 2000

Stored = tuple[int, str | None, bytes, Identification]
Judged = tuple[int, str | None, Identification, Identification]


def mark_everything(on_progress: Progress | None = None) -> None:
    """Give each message its bug again and mark every bug. `fold_dirty_bugs` does the rest."""
    total, done = Message.objects.count(), 0
    for batch in map_in_workers(_judge_batch, _stored_batches()):
        _refuse_to_lose_mail(batch)
        with writing() as stamp:
            for pk, given, old, new in batch:
                if new != old:
                    Message.objects.filter(pk=pk, tracker_given=given).update(**asdict(new))
            mark_dirty(
                (identification.bug_key for _, _, *both in batch for identification in both), stamp
            )
        done += len(batch)
        if on_progress:
            on_progress(done, max(done, total))
    with writing() as stamp:
        mark_dirty(Bug.objects.values_list("key", flat=True), stamp)
        count_afresh()
        Archive.objects.update(derived_version=DERIVED_VERSION)


def _stored_batches() -> Iterator[list[Stored]]:
    columns = ("pk", "tracker_given", "packed", "bug_key", "outcome", "reason")
    messages = Message.objects.order_by("pk").values_list(*columns)
    last = 0
    while rows := list(messages.filter(pk__gt=last)[:BATCH_MESSAGES]):
        last = rows[-1][0]
        yield [(pk, given, bytes(packed), Identification(*old)) for pk, given, packed, *old in rows]


def _judge_batch(batch: list[Stored]) -> list[Judged]:
    return [(pk, given, old, _judge(packed, given, old)) for pk, given, packed, old in batch]


def _judge(packed: bytes, given: str | None, old: Identification) -> Identification:
    try:
        return identify(decompress(packed), given)
    except DAMAGE as error:  # Damaged on disk. The fold holds its bug, and no other.
        return old if old.bug_key is not None else rejection_for(error)


def _refuse_to_lose_mail(batch: list[Judged]) -> None:
    for _, _, old, new in batch:
        if new.is_our_fault and old.bug_key is not None:
            raise OurFault(f"mail of bug {number_of(old.bug_key)} is no longer read", new.reason)
