import multiprocessing
import os

import pytest

from bugarchive.archive.workers import BATCHES_WORTH_WORKERS, keeping_workers, map_in_workers

MANY = range(5 * BATCHES_WORTH_WORKERS)


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(os, "cpu_count", lambda: 2)


def with_pid(batch):
    return batch, os.getpid()


def die(batch):
    os._exit(1)


def workers():
    return {child.pid for child in multiprocessing.active_children()}


def test_results_come_in_order_and_the_workers_end():
    batches, pids = zip(*map_in_workers(with_pid, MANY), strict=True)
    assert batches == tuple(MANY)
    assert os.getpid() not in pids
    assert not workers() & set(pids)


def test_a_little_work_starts_no_worker():
    with keeping_workers():
        assert list(map_in_workers(with_pid, [7])) == [(7, os.getpid())]


def test_passes_share_kept_workers():
    with keeping_workers():
        list(map_in_workers(with_pid, MANY))
        kept = workers()
        [(_, pid)] = map_in_workers(with_pid, [7])
        assert pid in kept
    assert not workers() & kept


def test_a_dead_worker_is_a_temporary_failure_and_the_next_run_has_new_ones():
    with pytest.raises(OSError, match="run this again"), keeping_workers():
        list(map_in_workers(die, MANY))
    with keeping_workers():
        assert len(list(map_in_workers(with_pid, MANY))) == len(MANY)
