"""The only writer of the index.

A run is one commit of the engine, and the position is noted after it. Whenever a run is killed,
the next one therefore repeats work that is safe to repeat.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from filelock import FileLock

from bugarchive.archive.models import Archive, Bug, RemovedBug
from bugarchive.archive.workers import Progress, map_in_workers
from bugarchive.search.engines.interface import DamagedIndex, IndexDocument
from bugarchive.search.index.bug_rows import load_bug_rows
from bugarchive.search.index.documents import make_documents
from bugarchive.search.index.folders import Generation, engine_root, index_root, remove_folders
from bugarchive.search.index.pulse import beat, beating

BATCH_BUGS = 500


def catch_up(on_progress: Progress | None = None) -> None:
    """Bring the index level with the database, building it anew where it cannot be trusted."""
    generation = _sound_generation()
    if generation and generation.position == Archive.current().counter:
        return
    with _write_lock():
        generation = _sound_generation()  # Another process may have done the work meanwhile.
        if generation is None or not _extend(generation, on_progress):
            _build(on_progress)


def rebuild_index(on_progress: Progress | None = None) -> None:
    """Build it from nothing. No file of an older index stays, nor any of the other engine."""
    with _write_lock():
        remove_folders(index_root(), spared=engine_root())
        # Should this run be killed, the next catch_up must not keep the old files.
        if old := Generation.published():
            replace(old, is_retired=True).publish()
        _build(on_progress)


@contextmanager
def _write_lock() -> Iterator[None]:
    index_root().mkdir(parents=True, exist_ok=True)
    with FileLock(index_root() / "lock"), beating():
        yield


def _sound_generation() -> Generation | None:
    generation = Generation.published()
    if generation is None or generation.is_retired or generation.fault(Archive.current()):
        return None
    try:
        with generation.engine().reading():
            return generation
    except DamagedIndex:
        generation.mark_damaged()
        return None


def _extend(generation: Generation, on_progress: Progress | None) -> bool:
    """False if the index turns out to be damaged."""
    counter = Archive.current().counter
    changed = _keys_after(Bug, generation.position)
    stale = changed + _keys_after(RemovedBug, generation.position)
    try:
        if stale:
            generation.write(stale, _documents(changed, on_progress))
            if _is_miscounted(generation, counter):
                return False
    except DamagedIndex:
        return False
    replace(generation, position=counter).publish()
    remove_folders(engine_root(), spared=generation.folder)
    return True


def _is_miscounted(generation: Generation, counter: int) -> bool:
    """Whether bugs came or went with no stamp to show it, as when rows are deleted by hand."""
    with generation.engine().reading() as reader:
        return reader.size() != Bug.objects.count() and Archive.current().counter == counter


def _build(on_progress: Progress | None) -> None:
    old, archive = Generation.published(), Archive.current()
    remove_folders(engine_root(), spared=old.folder if old else None)  # What killed runs left.
    try:
        generation = Generation.begin(archive)
        generation.write([], _documents(_keys_after(Bug, -1), on_progress))
    except DamagedIndex as error:
        # In a new folder, the disk is at fault: most likely it is full.
        remove_folders(engine_root(), spared=old.folder if old else None)
        raise OSError(f"cannot write the search index in {engine_root()}: {error}") from error
    replace(generation, position=archive.counter).publish()
    remove_folders(engine_root(), spared=generation.folder)


def _keys_after(model: type[Bug] | type[RemovedBug], position: int) -> list[int]:
    return sorted(model.objects.filter(stamp__gt=position).values_list("key", flat=True))


def _documents(keys: Sequence[int], on_progress: Progress | None) -> Iterator[IndexDocument]:
    starts = range(0, len(keys), BATCH_BUGS)
    batches = (load_bug_rows(keys[start : start + BATCH_BUGS]) for start in starts)
    for start, documents in zip(starts, map_in_workers(make_documents, batches), strict=True):
        yield from documents
        beat()
        if on_progress:
            on_progress(min(start + BATCH_BUGS, len(keys)), len(keys))
