import multiprocessing
import os
import signal
import subprocess
from pathlib import Path

import pytest

from bugarchive.archive.workers import BATCHES_WORTH_WORKERS, keeping_workers, map_in_workers
from bugarchive.cli.management.commands.ingest import BYTES_WORTH_WORKERS
from tests.support.bugzilla import write_mbox
from tests.support.installation import wait_until
from tests.support.lives import crowd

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


@pytest.mark.skipif(os.cpu_count() == 1, reason="one core starts no workers")
@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGINT])
def test_a_large_ingests_forked_workers_end_with_it(installation, tmp_path, ending):
    padding = [
        b"Subject: %d\n\n%b" % (n, b"word\n" * (BYTES_WORTH_WORKERS // 40)) for n in range(8)
    ]
    mbox = write_mbox(tmp_path / "mail", [*crowd(200), *padding])
    ingest = installation.start("ingest", mbox, stderr=subprocess.PIPE)
    children = Path(f"/proc/{ingest.pid}/task/{ingest.pid}/children")
    worker = wait_until(lambda: children.read_text().split())[0]
    assert "manage.py" in Path(f"/proc/{worker}/cmdline").read_text()
    ingest.send_signal(ending)
    # The pipes stay open for as long as any worker lives.
    assert "Traceback" not in ingest.communicate(timeout=60)[1]
    counts = installation.json("ingest", mbox)
    assert counts["stored"] + counts["already_stored"] == 808
    assert installation.json("search", "is:closed")["total"] == 200
