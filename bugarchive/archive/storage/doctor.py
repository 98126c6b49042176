"""Check that the raw mail is whole and that the bugs are in step with it."""

from collections.abc import Iterator
from hashlib import sha256

from django.db import connection

from bugarchive.archive.ingest.faults import set_aside
from bugarchive.archive.keys import number_of
from bugarchive.archive.models import Archive, Bug, DirtyBug, Message, StoredStory
from bugarchive.archive.storage.compression import DAMAGE, decompress
from bugarchive.archive.workers import Progress

EXAMPLES = 5
CHUNK = 2000


def check_database(on_progress: Progress) -> Iterator[str]:
    """Each fault in one line that says what to do."""
    if connection.vendor == "sqlite":
        with connection.cursor() as cursor:
            verdict = cursor.execute("PRAGMA quick_check(1)").fetchone()[0]
        if verdict != "ok":
            yield f"the database file is damaged ({' '.join(verdict.split())}): restore a backup"
            return
    if damaged := list(_damaged_messages(on_progress)):
        yield f"{_some(damaged, 'message')} cannot be read back: restore a backup"
    if Archive.current().needs_rebuild:
        yield "the bugs were derived by another version: run bugarchive rebuild"
    yield from _our_faults()
    if waiting := DirtyBug.objects.filter(fault=None).count():
        yield f"{waiting:,} bugs wait to be read: if no ingest is running, run bugarchive rebuild"
    if astray := [str(number_of(key)) for key in _bugs_out_of_step()]:
        yield f"{_some(astray, 'bug')} out of step with the mail: run bugarchive rebuild"


def _our_faults() -> Iterator[str]:
    advice = "run bugarchive rebuild, and report this if it stays"
    if held := list(DirtyBug.objects.exclude(fault=None).order_by("key")):
        numbers = [str(number_of(mark.key)) for mark in held]
        yield f"{_some(numbers, 'bug')} could not be read ({held[0].fault}): {advice}"
    if aside := [bytes(digest).hex() for (digest,) in set_aside().values_list("digest")]:
        yield f"{_some(aside, 'message')} set aside by a fault in bugarchive: {advice}"


def _damaged_messages(on_progress: Progress) -> Iterator[str]:
    total = Message.objects.count()
    rows = Message.objects.values_list("digest", "packed").iterator(CHUNK)
    for done, (digest, packed) in enumerate(rows):
        if done % CHUNK == 0:
            on_progress(done, total)
        try:
            is_whole = sha256(decompress(packed)).digest() == bytes(digest)
        except DAMAGE:
            is_whole = False
        if not is_whole:
            yield digest.hex()


def _bugs_out_of_step() -> list[int]:
    with_mail = Message.objects.filter(bug_key__isnull=False).values_list("bug_key", flat=True)
    expected = {key for key in with_mail.distinct() if key}
    bugs = set(Bug.objects.values_list("key", flat=True))
    threads = set(StoredStory.objects.values_list("bug", flat=True))
    waiting = set(DirtyBug.objects.values_list("key", flat=True))
    return sorted(((expected ^ bugs) | (expected ^ threads)) - waiting)


def _some(names: list[str], noun: str) -> str:
    more = ", ..." if len(names) > EXAMPLES else ""
    return f"{len(names):,} {noun}{'s' * (len(names) > 1)} ({', '.join(names[:EXAMPLES])}{more})"
