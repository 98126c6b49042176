"""The second pass of ingest: fold each dirty bug, replace its rows and clear its mark."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import TypeVar

from msgspec import Struct

from bugarchive.archive.ingest.exposures import marking_dependents, place_stale_bugs
from bugarchive.archive.ingest.faults import EXHAUSTION, PLAIN_BUGMAIL, error_for_held, reason_for
from bugarchive.archive.ingest.reading import (
    Identification,
    identify,
    read,
    rejection_for,
    tracker_of,
)
from bugarchive.archive.keys import number_of
from bugarchive.archive.models import (
    Bug,
    DirtyBug,
    Message,
    Outcome,
    PrecomputedBug,
    RemovedBug,
    StoredTestimony,
)
from bugarchive.archive.queries.repository_commits import pushes_for
from bugarchive.archive.storage.chart_days import keeping_count
from bugarchive.archive.storage.compression import compress, decompress
from bugarchive.archive.storage.rows import OWNED_TABLES, Rows, rows_of
from bugarchive.archive.storage.testimonies import unpack_testimony
from bugarchive.archive.storage.threads import load_thread
from bugarchive.archive.storage.writing import insert, writing
from bugarchive.archive.workers import Progress, map_in_workers
from bugarchive.fold.bug import UnfoldedBug, fold_bugs
from bugarchive.fold.copies import ParsedMail
from bugarchive.fold.pushes import Push
from bugarchive.gcc.answer.testimony import Testimony

BATCH_BUGS = 200
# So much raw mail is read before it is folded, which bounds a worker's memory.
GROUP_BYTES = 2_000_000
# Of one bug's mail. Finding each takes several folds.
MAX_SET_ASIDE = 5
DEMO_HEADER = b"X-Bugarchive-Demo: invented\n"


class StoredMail(Struct, frozen=True, order=True):
    digest: bytes
    tracker_given: str | None
    packed: bytes


class UnpackedMail(Struct, frozen=True):
    digest: bytes
    tracker_given: str | None
    content: bytes


class ReadMail(Struct, frozen=True):
    mail: ParsedMail
    tracker: str
    is_invented: bool


@dataclass
class Job:
    """One bug as it was marked at `stamp`. A worker trades its `mails` for `rows`.

    A job with a `fault` is held: the bug keeps its old rows and its mark.
    """

    key: int
    stamp: int
    mails: list[StoredMail] = field(default_factory=list)
    pushes: list[Push] = field(default_factory=list)
    rows: Rows = field(default_factory=dict)
    rejected: dict[bytes, Identification] = field(default_factory=dict)
    fault: str = ""

    @property
    def faults(self) -> dict[bytes, str]:
        """The reason for each message that was rejected by a mistake of ours."""
        return {digest: each.reason for digest, each in self.rejected.items() if each.is_our_fault}


Group = list[tuple[Job, list[ReadMail]]]
Given = TypeVar("Given", StoredMail, UnpackedMail)
Made = TypeVar("Made")


def fold_dirty_bugs(on_progress: Progress | None = None) -> None:
    """Derive every marked bug. If some had to be held, raise once the others are written."""
    total, done = DirtyBug.objects.count(), 0
    held: dict[int, str] = {}
    for jobs in map_in_workers(_fold_batch, _dirty_batches()):
        is_general = any(job.faults for job in jobs) and general_fault() is not None
        _hold_where_mail_is_blameless(jobs, is_general=is_general)
        _write(jobs)
        held |= {job.key: job.fault for job in jobs if job.fault}
        if is_general:
            break
        done += len(jobs)
        if on_progress:
            on_progress(done, max(done, total))
    place_stale_bugs(testimony_from_mail)
    if held:
        raise error_for_held(held)


def testimony_from_mail(keys: Sequence[int]) -> dict[int, Testimony]:
    """What a fold of these bugs would give now. Nothing is written."""
    jobs = _fold_batch(_with_their_mail({key: Job(key, 0) for key in keys})) if keys else []
    return {job.key: unpack_testimony(job.rows[StoredTestimony][0][1]) for job in jobs if job.rows}


def _dirty_batches() -> Iterator[list[Job]]:
    marks = DirtyBug.objects.order_by("key").values_list("key", "stamp")
    last = -1
    while jobs := {key: Job(key, stamp) for key, stamp in marks.filter(key__gt=last)[:BATCH_BUGS]}:
        last = max(jobs)
        yield _with_their_mail(jobs)


def _with_their_mail(jobs: dict[int, Job]) -> list[Job]:
    mail = Message.objects.filter(bug_key__in=list(jobs))
    for key, digest, given, packed in mail.values_list("bug_key", *StoredMail.__struct_fields__):
        jobs[key].mails.append(StoredMail(bytes(digest), given, bytes(packed)))
    for key, pushes in pushes_for([key for key in jobs if key == number_of(key)]).items():
        jobs[key].pushes = pushes
    return list(jobs.values())


def _fold_batch(jobs: list[Job]) -> list[Job]:
    for group in _read_groups(jobs):
        if len(group) == 1 or not _fold_together(group):
            for job, readable in group:
                _fold_what_is_sound(job, readable)
    for job in jobs:
        job.mails, job.pushes = [], []
    return jobs


def _fold_together(group: Group) -> bool:
    """False if that fails. Alone, each bug then shows whether the fault is its own."""
    try:
        all_rows = _rows(group)
    except Exception:
        return False
    for (job, _), rows in zip(group, all_rows, strict=True):
        job.rows = rows
    return True


def _read_groups(jobs: list[Job]) -> Iterator[Group]:
    """A group's mail is all unpacked, then all read, for the reason that `fold_bugs` gives."""
    unpacked: list[tuple[Job, list[UnpackedMail]]] = []
    size = 0
    for job in jobs:
        job.mails.sort()
        unpacked.append((job, mails := _each_mail(job, _unpack, job.mails)))
        size += sum(len(mail.content) for mail in mails)
        if size >= GROUP_BYTES or job is jobs[-1]:
            group = [(job, _each_mail(job, _read, mails)) for job, mails in unpacked]
            unpacked, size = [], 0
            yield [(job, readable) for job, readable in group if readable]


def _each_mail(job: Job, work: Callable[[Given], Made], mails: list[Given]) -> list[Made]:
    """What `work` makes of the mail that it does not reject, or nothing if the job is held."""
    made = []
    for mail in mails:
        try:
            made.append(work(mail))
        except EXHAUSTION as error:
            job.fault = reason_for(error)
            return []
        except Exception as error:
            job.rejected[mail.digest] = rejection_for(error)
    return made


def _unpack(mail: StoredMail) -> UnpackedMail:
    return UnpackedMail(mail.digest, mail.tracker_given, decompress(mail.packed))


def _read(mail: UnpackedMail) -> ReadMail:
    digest, given, content = mail.digest, mail.tracker_given, mail.content
    notification = read(content, given)
    tracker = tracker_of(notification.bug, given)
    return ReadMail(
        ParsedMail(digest.hex(), notification), tracker, content.startswith(DEMO_HEADER)
    )


def _fold_what_is_sound(job: Job, readable: list[ReadMail]) -> None:
    """Fold all the mail. If that fails, find by halving the mail that the fold trips over."""
    sound: list[ReadMail] = []
    untried = [readable]
    while untried and len(job.faults) <= MAX_SET_ASIDE:
        some = untried.pop()
        try:
            [job.rows] = _rows([(job, [*sound, *some])])
        except EXHAUSTION as error:
            job.fault = reason_for(error)
            return
        except Exception as error:
            if half := len(some) // 2:
                untried += [some[half:], some[:half]]
            else:
                rejection = Identification(None, Outcome.FAILED.value, reason_for(error))
                job.rejected[bytes.fromhex(some[0].mail.digest)] = rejection
        else:
            sound += some


def general_fault() -> str | None:
    """Why not even the plainest bugmail can be made a bug, if that is so."""
    key = identify(PLAIN_BUGMAIL, None)
    if key.bug_key is None:
        return key.reason
    job = Job(key.bug_key, 0, [StoredMail(b"", None, compress(PLAIN_BUGMAIL))])
    _fold_batch([job])
    return job.fault or next((each.reason for each in job.rejected.values()), None)


def _hold_where_mail_is_blameless(jobs: list[Job], *, is_general: bool) -> None:
    """A few new messages that trip us are set aside, lest one odd mail freeze its bug for good.

    If there are many, or one that an earlier run could read, the bug must not go on without them.
    """
    for job in jobs:
        if job.fault or not (faults := job.faults):
            continue
        told = {digest for entry in load_thread(job.key).entries for digest in entry.messages}
        if is_general or len(faults) > MAX_SET_ASIDE or told & {each.hex() for each in faults}:
            job.fault = next(iter(faults.values()))


def _rows(group: Group) -> list[Rows]:
    bugs = [
        UnfoldedBug(mails[0].tracker, number_of(job.key), [m.mail for m in mails], job.pushes)
        for job, mails in group
    ]
    return [
        rows_of(folded, job.key, is_invented=all(each.is_invented for each in mails))
        for (job, mails), folded in zip(group, fold_bugs(bugs), strict=True)
    ]


def _write(jobs: list[Job]) -> None:
    with writing() as stamp:
        marks = DirtyBug.objects.filter(key__in=[job.key for job in jobs])
        current = set(marks.values_list("key", "stamp"))
        for job in jobs:
            if job.fault:
                DirtyBug.objects.filter(key=job.key).update(fault=job.fault)
        # A bug that got more mail meanwhile stays dirty, for the run that stored that mail.
        jobs = [job for job in jobs if (job.key, job.stamp) in current and not job.fault]
        keys = [job.key for job in jobs]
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
        with marking_dependents(keys), keeping_count(keys):
            _delete_bugs(keys)
            for model, some in rows.items():
                insert(model, some)
        DirtyBug.objects.filter(key__in=keys).delete()


def _delete_bugs(keys: list[int]) -> None:
    RemovedBug.objects.filter(key__in=keys).delete()
    if Bug.objects.filter(key__in=keys).delete()[0]:
        PrecomputedBug.objects.filter(bug__in=keys).delete()
        for model in OWNED_TABLES:
            model._default_manager.filter(bug__in=keys).delete()
