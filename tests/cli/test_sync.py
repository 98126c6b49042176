import json
import subprocess
import sys
import time
from contextlib import nullcontext

import pytest
from django.core.management import CommandError, call_command

from bugarchive.archive.ingest.run import Ingest
from bugarchive.archive.ingest.sync import pause_after
from bugarchive.archive.models import Bug, FollowedSource, Message
from bugarchive.sources import read_path
from tests.sources.mails import mail
from tests.sources.servers import Site, make_certificate, need, web_server
from tests.support.bugzilla import Thread
from tests.support.gcc_repository import GccRepository

# Dies for real at the Nth call of a function, so that each stage of a sync is hit for certain.
KILLED_SYNC = """
import os, pkgutil, signal, sys, django
os.environ["DJANGO_SETTINGS_MODULE"] = "bugarchive.settings"
django.setup()
from bugarchive.sources import inbox
inbox.BATCH_MESSAGES = 3
url, owner, name, count = sys.argv[1:]
owner, calls = pkgutil.resolve_name(owner), iter(range(int(count) - 1))
original = getattr(owner, name)
def dying(*arguments, **options):
    if next(calls, None) is None:
        os.kill(os.getpid(), signal.SIGKILL)
    return original(*arguments, **options)
setattr(owner, name, dying)
django.core.management.call_command("sync", url)
"""


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("site"), inboxes=12).serving("httpd", "http") as served:
        yield served


@pytest.fixture
def inbox(site):
    return site.new_inbox()


@pytest.fixture
def sync(archive, capsys):
    def run(*arguments):
        call_command("sync", "--json", *arguments)
        return json.loads(capsys.readouterr().out)

    return run


def filing(number, day="2025-06-01"):
    return Thread(number, f"Widget {number} melts").file(day, "It melts.")


def numbers():
    return set(Bug.objects.values_list("number", flat=True))


def test_the_url_is_remembered_and_deletions_are_honoured(inbox, sync):
    inbox.append(filing(1), filing(2))
    assert sync(inbox.url)["stored"] == 2
    with pytest.raises(CommandError, match="is not a public-inbox"):
        sync(inbox.url + "typo")
    assert sync()["read"] == 0
    inbox.append(filing(3), epoch=1)
    inbox.append(filing(1), epoch=1, name="d")
    assert sync()["read"] == 1
    assert numbers() == {2, 3}


def test_since_gives_recent_mail_first(inbox, sync):
    inbox.append(filing(1, "2020-01-01"), filing(2))
    sync(inbox.url, "--since", "2025-05")
    assert numbers() == {2}
    sync()
    assert numbers() == {1, 2}


def test_the_position_never_passes_mail_that_was_not_stored(inbox, sync, monkeypatch):
    def disk_full(run, items):
        list(items)
        raise OSError(28, "No space left on device")

    inbox.append(filing(1))
    with monkeypatch.context() as patch, pytest.raises(CommandError, match="No space"):
        patch.setattr(Ingest, "store", disk_full)
        sync(inbox.url)
    assert sync()["stored"] == 1


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ([], "no list is followed yet"),
        (["./inbox"], "use ingest"),
        (["--every", "5"], "give a unit"),
        (["--every", "0s"], "no interval"),
        (["--since", "01/02/2025"], "write it as 2026-01-31"),
        (["--since", "2999-01-01"], "in the future"),
        (["imaps://ada:sesame@127.0.0.1/INBOX"], "must not hold a password"),
        (["imaps://ada@127.0.0.1/INBOX"], "set BUGARCHIVE_IMAP_PASSWORD"),
    ],
)
def test_mistakes_are_named(sync, arguments, cause, monkeypatch):
    monkeypatch.delenv("BUGARCHIVE_IMAP_PASSWORD", raising=False)
    with pytest.raises(CommandError, match=cause):
        sync(*arguments)
    assert not FollowedSource.objects.exists()


def test_an_imap_folder(sync, tmp_path, monkeypatch):
    need("public-inbox-init")
    site = Site(tmp_path, inboxes=1)
    inbox = site.new_inbox()
    inbox.init()
    inbox.deliver(filing(1))
    certificate, key = make_certificate(tmp_path)
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    monkeypatch.setenv("BUGARCHIVE_IMAP_PASSWORD", "sesame")
    with site.serving("imapd", "imaps", f"--cert={certificate}", f"--key={key}"):
        sync(f"imaps://ada@127.0.0.1:{site.port}/inbox.list0.0")
        assert sync()["read"] == 0
    assert numbers() == {1}
    assert [Message.objects.get().content] == [item.content for item in read_path(inbox.folder)]
    assert "sesame" not in str(FollowedSource.objects.values().get())


def test_back_off_doubles_up_to_an_hour():
    assert [pause_after(failures, 300) for failures in (0, 1, 2, 9999)] == [300, 600, 1200, 3600]
    assert pause_after(3, 86400) == 86400


@pytest.mark.django_db(transaction=True)
def test_every_outlasts_a_failing_server(sync, monkeypatch, capsys):
    answers = iter([(500, {}, b""), (200, {}, b"<html>"), (200, {}, b"{}")])
    pauses = []

    def sleep(seconds):
        pauses.append(seconds)
        if len(pauses) == 3:
            raise KeyboardInterrupt

    monkeypatch.setattr(time, "sleep", sleep)
    with web_server(lambda path: next(answers)) as url, pytest.raises(KeyboardInterrupt):
        sync(url, "--every", "5m")
    assert pauses == [600, 1200, 300]
    first, second = capsys.readouterr().err.splitlines()
    assert "HTTP 500" in first
    assert "challenge" in second


def busy(seconds):
    return 429, {"Retry-After": str(seconds)}, b""


@pytest.mark.parametrize(
    ("answers", "waits", "fails"),
    [
        ([busy(2), busy(30), (200, {}, b"{}")], [2, 30], False),
        ([busy(1)] * 4, [1, 1, 1], True),
        ([busy(900)], [], True),
    ],
)
def test_a_short_retry_after_is_waited_out(sync, monkeypatch, answers, waits, fails):
    left, pauses = list(answers), []
    monkeypatch.setattr(time, "sleep", pauses.append)
    outcome = pytest.raises(CommandError, match="tried again in") if fails else nullcontext()
    with web_server(lambda path: left.pop(0)) as url, outcome:
        sync(url)
    assert (pauses, left) == (waits, [])


@pytest.mark.django_db(transaction=True)
def test_every_pauses_for_as_long_as_the_server_asks(sync, monkeypatch):
    def sleep(seconds):
        raise KeyboardInterrupt(seconds)

    monkeypatch.setattr(time, "sleep", sleep)
    with web_server(lambda path: busy(7200)) as url, pytest.raises(KeyboardInterrupt, match="7200"):
        sync(url, "--every", "5m")


def test_every_picks_up_new_mail(inbox, installation):
    inbox.append(filing(1))
    output = installation.start("sync", inbox.url, "--every", "0.1s").stdout
    assert output.readline().startswith("1 read: 1 stored")
    inbox.append(filing(2), filing(3))
    assert output.readline().startswith("2 read: 2 stored")


def test_every_keeps_the_repository_fresh(inbox, installation, tmp_path):
    repository = GccRepository(tmp_path / "gcc.git")
    repository.basepoint("2023-04-17", 14)
    installation.run("sync-git", repository.write())
    repository.commit("2023-05-01", "vect: widen the frobber")
    repository.write()
    output = installation.start("sync", inbox.url, "--every", "1h").stdout
    assert output.readline().startswith("1 new commits")
    assert installation.json("revision", "r14-1")["commit"]["subject"] == "vect: widen the frobber"


def test_two_syncs_at_once_read_each_message_once(inbox, installation):
    inbox.append(*map(mail, range(200)))
    both = [installation.start("sync", inbox.url, "--json") for _ in range(2)]
    assert sorted(json.loads(process.stdout.read())["read"] for process in both) == [0, 200]


def test_a_sync_killed_at_each_stage_loses_nothing(inbox, installation, tmp_path):
    mails = [filing(number) for number in range(1, 11)]
    inbox.append(*mails[:7])
    inbox.append(*mails[7:], epoch=1)
    inbox.append(mails[0], epoch=1, name="d")
    for stage in (
        "bugarchive.sources.git printable 1",  # While git is fetching.
        "bugarchive.archive.ingest.store mark_dirty 2",  # Inside the second batch's transaction.
        "bugarchive.archive.ingest.run bury 1",  # Mail stored, position not yet saved.
        "bugarchive.archive.ingest.tombstones mark_dirty 1",  # Tombstone set, mail not yet removed.
        "bugarchive.archive.ingest.derive insert 1",  # All stored, no bug written.
    ):
        command = [sys.executable, "-c", KILLED_SYNC, inbox.url, *stage.split()]
        assert subprocess.run(command, env=installation.env).returncode == -9, stage
    assert installation.json("sync")["read"] == 0
    installation.run("export", tmp_path / "export")
    *messages, _tombstone = read_path(tmp_path / "export")
    assert [message.content for message in messages] == mails[1:]
    script = (
        "from bugarchive.search.index import check_index\n"
        "print(*Bug.objects.order_by('number').values_list('number', flat=True), *check_index())"
    )
    assert installation.run("shell", "-c", script).stdout.endswith("\n2 3 4 5 6 7 8 9 10\n")
