"""Real processes are killed, starved of disk and run at once; the archive must not care."""

import gzip
import json
import shutil
import signal
import subprocess
import sys
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.bugzilla import Thread, write_mbox
from tests.support.installation import ROOT, Installation, fetch, wait_until
from tests.support.lives import crowd, regression
from tests.support.snapshot import snapshot_of

# In small batches, enough for six transactions and for worker processes in each pass.
BUGS = 120
EX_TEMPFAIL = 75


@dataclass
class Undisturbed:
    mails: list
    mbox: Path
    snapshot: dict


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    folder = tmp_path_factory.mktemp("undisturbed")
    mails = crowd(BUGS)
    mbox = write_mbox(folder / "mail.mbox", mails)
    with Installation(folder / "data") as installation:
        installation.run("ingest", mbox)
        return Undisturbed(mails, mbox, snapshot_of(installation))


@pytest.fixture
def installation(installation):
    installation.program = [str(ROOT / "tests" / "support" / "mishaps.py")]
    return installation


def assert_whole(installation, undisturbed):
    assert snapshot_of(installation) == undisturbed.snapshot
    assert "No faults" in installation.run("doctor").stdout


def found(site, query):
    status, body = fetch(f"{site}/api/search?q={query}")
    assert status in (200, 503), body
    return json.loads(body).get("total")


def test_killed_ingests_and_rebuilds_end_in_the_same_archive(installation, undisturbed):
    ingest = ("ingest", undisturbed.mbox)
    # While storing; four batches later, while folding; and with the index written but not noted.
    for arguments, moments in (
        (ingest, ["commit 3", "commit 7", "publish 1"]),
        (("rebuild",), ["commit 4", "write 1"]),
    ):
        for moment in moments:
            env = {**installation.env, "MISHAP": f"kill {moment}"}
            killed = subprocess.run(installation.command(*arguments), env=env)
            assert killed.returncode == -signal.SIGKILL, moment
        installation.run(*arguments)
        assert_whole(installation, undisturbed)


def test_two_ingests_at_once_while_the_site_answers(installation, undisturbed, tmp_path):
    site = installation.serve()
    backwards = write_mbox(tmp_path / "backwards.mbox", undisturbed.mails[::-1])
    runs = [installation.start("ingest", path, "--json") for path in (undisturbed.mbox, backwards)]
    while any(run.poll() is None for run in runs):
        assert fetch(f"{site}/")[0] == 200
        found(site, "melts")
        time.sleep(0.2)
    assert sum(json.load(run.stdout)["stored"] for run in runs) == len(undisturbed.mails)
    assert_whole(installation, undisturbed)

    rebuild = installation.start("rebuild")
    while rebuild.poll() is None:
        assert fetch(f"{site}/bugs/1034")[0] == 200
        assert found(site, "melts") == BUGS
        time.sleep(0.2)
    assert rebuild.returncode == 0


def test_deliveries_at_once_wait_their_turn(installation):
    mails = regression().mails
    deliveries = [installation.start("ingest", "-", stdin=subprocess.PIPE) for _ in mails]
    for delivery, mail in zip(deliveries, mails, strict=True):
        delivery.stdin.write(mail.decode())
        delivery.stdin.close()
    assert [delivery.wait() for delivery in deliveries] == [0] * len(mails)
    assert len(installation.json("show", 100)["comments"]) == 5
    assert "No faults" in installation.run("doctor").stdout


# Runs a command with a small file system on one folder, then copies out what it left there.
ON_SMALL_DISK = """
    small=$1 kept=$2; shift 2
    mount -t tmpfs -o size=32m tmpfs "$small" || exit
    "$@"; status=$?
    rm "$small/filler"; cp -a "$small" "$kept"; exit $status
"""


@pytest.mark.on_sqlite
@pytest.mark.parametrize(
    ("moment", "stored"),
    [("commit 3", 160), ("commit 9", 4 * BUGS), ("write 1", 4 * BUGS)],
    ids=["storing", "folding", "indexing"],
)
def test_a_full_disk_is_a_temporary_failure(installation, undisturbed, tmp_path, moment, stored):
    needs_mounts()
    small, kept = installation.folder, tmp_path / "kept"
    small.mkdir()
    command = ["unshare", "-rm", "sh", "-c", ON_SMALL_DISK, "sh", small, kept]
    command += installation.command("ingest", undisturbed.mbox)
    env = {**installation.env, "MISHAP": f"fill {moment}"}
    done = subprocess.run(command, env=env, capture_output=True, text=True)
    kept.replace(small)
    assert (done.returncode, len(done.stderr.splitlines())) == (EX_TEMPFAIL, 1), done.stderr
    assert installation.json("ingest", undisturbed.mbox)["already_stored"] == stored
    assert_whole(installation, undisturbed)


def needs_mounts():
    if not shutil.which("unshare") or subprocess.run(["unshare", "-rm", "true"]).returncode:
        pytest.skip("no mount namespace in which to make a small or a read-only disk")


# Leaves the last write in the write-ahead log, as a running site or a power cut does.
DIES_AFTER_A_WRITE = """
import os, sqlite3, sys
database = sqlite3.connect(sys.argv[1], isolation_level=None)
database.execute("DELETE FROM archive_message WHERE id = 1")
os._exit(0)
"""


@pytest.mark.on_sqlite
def test_export_from_a_read_only_folder_and_onto_a_full_disk(installation, tmp_path):
    needs_mounts()
    mails = regression().mails
    installation.run("ingest", write_mbox(tmp_path / "mail.mbox", mails))
    read_only = 'mount --bind -o ro "$0" "$0" && exec "$@"'
    export = ["unshare", "-rm", "sh", "-c", read_only, installation.folder]
    export += installation.command("export", tmp_path / "all.mbox")
    for count in (len(mails), len(mails) - 1):
        said = subprocess.check_output(export, env=installation.env, text=True)
        assert said.startswith(f"{count} messages")
        database = installation.folder / "archive.sqlite3"
        subprocess.run([sys.executable, "-c", DIES_AFTER_A_WRITE, database], check=True)

    for target in ("/dev/full", "-"):
        with Path("/dev/full").open("w") as full:
            process = installation.start("export", target, stdout=full, stderr=subprocess.PIPE)
        (complaint,) = process.stderr
        assert process.wait() == EX_TEMPFAIL and "No space left" in complaint


def test_a_truncated_gzip_keeps_its_readable_part(installation, undisturbed, tmp_path):
    whole = gzip.compress(write_mbox(tmp_path / "some", undisturbed.mails[:300]).read_bytes())
    (tmp_path / "cut.gz").write_bytes(whole[: len(whole) // 2])
    done = installation.run("ingest", tmp_path / "cut.gz", "--json", check=False)
    assert done.returncode == 1 and "cut.gz" in done.stderr
    kept = json.loads(done.stdout)["stored"]
    assert kept > 50
    assert installation.json("ingest", tmp_path / "some")["already_stored"] == kept


def delete(index):
    shutil.rmtree(index)


def corrupt(index):
    for path in index.rglob("*"):
        if path.is_file() and path.stat().st_size > 300:
            path.write_bytes(b"\xa5" * path.stat().st_size)


@pytest.mark.parametrize("damage", [delete, corrupt])
def test_the_server_rebuilds_a_damaged_index(installation, tmp_path, damage):
    installation.run("ingest", write_mbox(tmp_path / "mail.mbox", crowd(30)))
    damage(installation.folder / "index")
    assert installation.run("doctor", check=False).returncode == 1
    site = installation.serve()
    wait_until(lambda: found(site, "melts") == 30)
    assert "No faults" in installation.run("doctor").stdout


def test_doctor_finds_damaged_mail_and_missing_bugs(installation, tmp_path):
    installation.run("ingest", write_mbox(tmp_path / "mail.mbox", crowd(2)))
    code = (
        "from bugarchive.archive.models import *; Bug.objects.filter(key=1001).delete();"
        "Message.objects.filter(pk=1).update(packed=b'\\x01noise')"
    )
    installation.run("shell", "--no-imports", "-c", code)
    done = installation.run("doctor", check=False)
    assert done.returncode == 1
    assert "cannot be read back" in done.stdout and "1 bug (1001) out of step" in done.stdout


@pytest.mark.on_postgresql
def test_two_servers_on_one_database_each_keep_an_index(installation, undisturbed, tmp_path):
    with (
        Installation(tmp_path / "second", beside=installation) as second,
        Installation(tmp_path / "writer", beside=installation) as writer,
    ):
        sites = [installation.serve(), second.serve()]
        halves = [write_mbox(tmp_path / str(n), undisturbed.mails[n::2]) for n in range(2)]
        runs = [writer.start("ingest", half) for half in halves]
        assert [run.wait() for run in runs] == [0, 0]
        for site in sites:
            wait_until(lambda site=site: found(site, "is:closed+has:fix+has:culprit") == BUGS)
        assert_whole(second, undisturbed)
        writer.run("ingest", "-", input=Thread(1, "Thaws").file("2026-03-02", "Wet.").decode())
        for site in sites:
            wait_until(lambda site=site: found(site, "thaws") == 1)


@pytest.mark.on_postgresql
def test_export_moves_an_archive_from_sqlite_to_postgresql(installation, tmp_path):
    with Installation(tmp_path / "sqlite", DATABASE_URL="") as old:
        old.run("ingest", write_mbox(tmp_path / "mail.mbox", crowd(30)))
        old.run("export", tmp_path / "all.mbox.gz")
        installation.run("ingest", tmp_path / "all.mbox.gz")
        assert snapshot_of(installation) == snapshot_of(old)
