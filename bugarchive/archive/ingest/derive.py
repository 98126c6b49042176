"""The second pass of ingest: fold each dirty bug, replace its rows and clear its mark."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from bugarchive.archive.ingest.reading import Identification, read, rejection_for, tracker_of
from bugarchive.archive.keys import number_of
from bugarchive.archive.models import Bug, DirtyBug, Message, RemovedBug
from bugarchive.archive.storage.compression import decompress
from bugarchive.archive.storage.rows import OWNED_TABLES, Rows, rows_of
from bugarchive.archive.storage.writing import insert, writing
from bugarchive.archive.workers import Progress, map_in_workers
from bugarchive.fold.bug import fold_bug
from bugarchive.fold.copies import ParsedMail

BATCH_BUGS = 200
DEMO_HEADER = b"X-Bugarchive-Demo: invented\n"


class StoredMail(NamedTuple):
    digest: bytes
    tracker_given: str | None
    packed: bytes


class ReadMail(NamedTuple):
    mail: ParsedMail
    tracker: str
    is_invented: bool


@dataclass
class Job:
    """One bug as it was marked at `stamp`. A worker trades its `mails` for `rows`."""

    key: int
    stamp: int
    mails: list[StoredMail] = field(default_factory=list)
    rows: Rows = field(default_factory=dict)
    rejected: dict[bytes, Identification] = field(default_factory=dict)


def fold_dirty_bugs(on_progress: Progress | None = None) -> None:
    total, done = DirtyBug.objects.count(), 0
    for jobs in map_in_workers(_fold_batch, _dirty_batches()):
        _write(jobs)
        done += len(jobs)
        if on_progress:
            on_progress(done, max(done, total))


def _dirty_batches() -> Iterator[list[Job]]:
    marks = DirtyBug.objects.order_by("key").values_list("key", "stamp")
    last = -1
    while jobs := {key: Job(key, stamp) for key, stamp in marks.filter(key__gt=last)[:BATCH_BUGS]}:
        mail = Message.objects.filter(bug_key__in=list(jobs))
        for key, digest, given, packed in mail.values_list("bug_key", *StoredMail._fields):
            jobs[key].mails.append(StoredMail(bytes(digest), given, bytes(packed)))
        last = max(jobs)
        yield list(jobs.values())


def _fold_batch(jobs: list[Job]) -> list[Job]:
    for job in jobs:
        _fold(job)
        job.mails = []
    return jobs


def _fold(job: Job) -> None:
    readable = list(_readable(job))
    try:
        job.rows = _rows(job.key, readable)
    except Exception:
        _fold_what_is_sound(job, readable)


def _readable(job: Job) -> Iterator[ReadMail]:
    for digest, given, packed in job.mails:
        try:
            content = decompress(packed)
            notification = read(content, given)
            tracker = tracker_of(notification.bug, given)
        except Exception as error:
            job.rejected[digest] = rejection_for(error)
        else:
            mail = ParsedMail(digest.hex(), notification)
            yield ReadMail(mail, tracker, is_invented=content.startswith(DEMO_HEADER))


def _fold_what_is_sound(job: Job, readable: list[ReadMail]) -> None:
    """Set aside the mail that the fold trips over, and keep the bug."""
    sound: list[ReadMail] = []
    for each in sorted(readable, key=lambda each: each.mail.digest):
        try:
            job.rows = _rows(job.key, [*sound, each])
        except Exception as error:
            job.rejected[bytes.fromhex(each.mail.digest)] = rejection_for(error)
        else:
            sound.append(each)


def _rows(key: int, readable: list[ReadMail]) -> Rows:
    if not readable:
        return {}
    folded = fold_bug(readable[0].tracker, number_of(key), [each.mail for each in readable])
    return rows_of(folded, key, is_invented=all(each.is_invented for each in readable))


def _write(jobs: list[Job]) -> None:
    with writing() as stamp:
        marks = DirtyBug.objects.filter(key__in=[job.key for job in jobs])
        current = set(marks.values_list("key", "stamp"))
        # A bug that got more mail meanwhile stays dirty, for the run that stored that mail.
        jobs = [job for job in jobs if (job.key, job.stamp) in current]
        keys = [job.key for job in jobs]
        _delete_bugs(keys)
        rows: Rows = defaultdict(list)
        for job in jobs:
            for model, some in job.rows.items():
                rows[model] += [(job.key, stamp, *some[0])] if model is Bug else some
            if not job.rows:
                rows[RemovedBug].append((job.key, stamp))
            for digest, identification in job.rejected.items():
                message = Message.objects.filter(digest=digest)
                message.update(
                    bug_key=None, outcome=identification.outcome, reason=identification.reason
                )
        for model, some in rows.items():
            insert(model, some)
        DirtyBug.objects.filter(key__in=keys).delete()


def _delete_bugs(keys: list[int]) -> None:
    RemovedBug.objects.filter(key__in=keys).delete()
    if Bug.objects.filter(key__in=keys).delete()[0]:
        for model in OWNED_TABLES:
            model._default_manager.filter(bug__in=keys).delete()
