"""Precompute parts of bugs' pages, after their mail is searchable and before anybody asks."""

from collections.abc import Sequence
from typing import NamedTuple

from bugarchive.archive.models import Archive, Bug, DirtyBug, StoredTestimony
from bugarchive.archive.queries.answers import Assessor, precomputed_assessment
from bugarchive.archive.queries.lookup import bugs_by_key
from bugarchive.archive.storage.isolation import consistent_reads
from bugarchive.archive.storage.precomputed import (
    PackedParts,
    keys_to_precompute,
    pack_part,
    store_parts,
)
from bugarchive.archive.storage.threads import packed_threads, unpack_thread
from bugarchive.archive.workers import Progress, map_in_workers
from bugarchive.gcc.answer.exposure import Exposure
from bugarchive.search.similar.traits import traits_from
from bugarchive.web.pages.history import history_stencil

BATCH_BUGS = 50


class LoadedBug(NamedTuple):
    """All that a bug's parts rest on, so that a worker needs no database."""

    bug: Bug
    packed_thread: bytes
    exposure: Exposure


def precompute_all(on_progress: Progress | None = None) -> int:
    """On all cores, for as long as the archive stands still. Returns how many bugs were stored."""
    counter, keys = _to_do()
    batches = (_load(keys[at : at + BATCH_BUGS]) for at in range(0, len(keys), BATCH_BUGS))
    done = 0
    for parts in map_in_workers(_precompute, batches):
        if not store_parts(parts, counter):
            break
        done += len(parts)
        if on_progress:
            on_progress(done, len(keys))
    return done


class Precomputer:
    """Does the same a batch at a time, for a process that has other work in between."""

    def __init__(self) -> None:
        self._counter, self._waiting = -1, list[int]()

    def step(self) -> bool:
        """False if there is nothing to do until the archive changes."""
        if Archive.current().counter != self._counter:
            self._counter, self._waiting = _to_do()
        keys, self._waiting = self._waiting[:BATCH_BUGS], self._waiting[BATCH_BUGS:]
        if keys:
            store_parts(_precompute(_load(keys)), self._counter)
        return bool(keys)


@consistent_reads()
def _to_do() -> tuple[int, list[int]]:
    """The counter and the bugs. None while an ingest needs the cores, and would undo the work."""
    archive = Archive.current()
    is_unsettled = (
        archive.needs_rebuild
        or DirtyBug.objects.filter(fault=None).exists()
        or StoredTestimony.objects.filter(placed=None).exists()
    )
    return archive.counter, [] if is_unsettled else keys_to_precompute()


@consistent_reads()
def _load(keys: Sequence[int]) -> list[LoadedBug]:
    bugs, exposures = bugs_by_key(keys), Assessor(None).exposures(keys)
    threads = packed_threads(bugs.keys() & exposures.keys())
    return [LoadedBug(bugs[key], bytes(packed), exposures[key]) for key, packed in threads]


def _precompute(batch: list[LoadedBug]) -> list[PackedParts]:
    return [
        PackedParts(
            key=bug.key,
            stamp=bug.stamp,
            assessment=pack_part(precomputed_assessment(exposure)),
            traits=pack_part(traits_from(bug, packed).precomputed()),
            history=pack_part(history_stencil(bug, unpack_thread(packed))),
        )
        for bug, packed, exposure in batch
    ]
