"""Run a pure function over batches in worker processes."""

import atexit
import gc
import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from itertools import chain, islice
from typing import TypeVar

import django
from django.db import connections

Batch = TypeVar("Batch")
Result = TypeVar("Result")
Progress = Callable[[int, int], None]
"""Told (done, total) as a long job goes on."""

# Starting workers takes about as long as doing this many batches on the spot.
BATCHES_WORTH_WORKERS = 4
# One process writes all the results, and it cannot keep up with more.
MAX_WORKERS = 6
# For each worker: enough to keep it busy while the writer waits for the disk.
BATCHES_AHEAD = 3
# The site, on the same cores, comes first.
NICENESS = 10
# A batch makes many objects and hardly a cycle; at the default of 700 the collector is ever busy.
OBJECTS_BETWEEN_COLLECTIONS = 200_000


@dataclass
class _Crew:
    """Worker processes that start when they are first needed."""

    size: int
    pool: ProcessPoolExecutor | None = None

    def submit(self, work: Callable[[Batch], Result], batch: Batch) -> Future[Result]:
        # Spawned: by now a fork would share our database connection, locks, pipes and threads.
        spawning = multiprocessing.get_context("spawn")
        self.pool = self.pool or ProcessPoolExecutor(self.size, spawning, _start_worker)
        with _ctrl_c_held_back():
            return self.pool.submit(work, batch)

    def dismiss(self) -> None:
        if self.pool:
            self.pool.shutdown(cancel_futures=True)


_kept_crew: ContextVar[_Crew] = ContextVar("kept_crew")


@contextmanager
def keeping_workers() -> Iterator[None]:
    """The passes inside share their workers, each of which takes half a second to start."""
    with _crew() as crew, _collecting_seldom():
        token = _kept_crew.set(crew)
        try:
            yield
        finally:
            _kept_crew.reset(token)


def fork_workers() -> None:
    """Start the kept workers as copies of this process, which saves each its half second.

    Only for the very start of a command, before it has opened a lock, a pipe or a socket.
    """
    crew = _kept_crew.get()
    if sys.platform == "linux" and crew.size > 1 and threading.active_count() == 1:
        connections.close_all()
        crew.pool = ProcessPoolExecutor(
            crew.size, multiprocessing.get_context("fork"), _start_worker
        )
        crew.submit(int, 0)  # A pool forks at its first job.


def map_in_workers(work: Callable[[Batch], Result], batches: Iterable[Batch]) -> Iterator[Result]:
    """Results in order, reading only a few batches ahead. `work` must not use the database."""
    with _crew() as crew:
        batches = iter(batches)
        first = [] if crew.pool else list(islice(batches, BATCHES_WORTH_WORKERS))
        if crew.size == 1 or (len(first) < BATCHES_WORTH_WORKERS and not crew.pool):
            yield from map(work, chain(first, batches))
            return
        running: deque[Future[Result]] = deque()
        try:
            for batch in chain(first, batches):
                running.append(crew.submit(work, batch))
                if len(running) > crew.size * BATCHES_AHEAD:
                    yield running.popleft().result()
            while running:
                yield running.popleft().result()
        except BrokenProcessPool as error:
            raise OSError("a worker process died, perhaps out of memory: run this again") from error


@contextmanager
def _crew() -> Iterator[_Crew]:
    if kept := _kept_crew.get(None):
        yield kept
        return
    crew = _Crew(min(os.cpu_count() or 1, MAX_WORKERS))
    try:
        yield crew
    finally:
        crew.dismiss()


@contextmanager
def _collecting_seldom() -> Iterator[None]:
    before = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*before)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker inherits this for life, so not even one that is starting prints a traceback."""
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start_worker() -> None:
    os.nice(NICENESS)
    _end_with_parent()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    django.setup(set_prefix=False)
    atexit.register(gc.freeze)  # The run waits for us, and a last collection frees nothing of use.


def _end_with_parent() -> None:
    """Keep a child process from outliving a parent that was killed."""

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
