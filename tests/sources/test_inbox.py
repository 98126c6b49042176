import gzip
import json
import shutil
import socket
import time
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest

from bugarchive.errors import UserError
from bugarchive.sources import Deletion, RawMessage, read_path
from bugarchive.sources import inbox as inbox_module
from bugarchive.sources.following import ServerBusyError
from bugarchive.sources.inbox import Inbox
from bugarchive.sources.manifest import remote_epochs

from .mails import mail, raw
from .servers import Follower, git, need, web_server

MAY = datetime(2025, 5, 1, tzinfo=UTC)
OLD = [mail(f"old{number}", day="1 Jan 2020") for number in range(3)]
CHALLENGE = b"<!doctype html><title>Checking your browser</title>"
HTML = {"Content-Type": "text/html"}
MANIFEST = gzip.compress(b'{"/list/git/0.git": {}}')


@pytest.fixture
def follower(inbox, tmp_path):
    return Follower(Inbox(inbox.url, tmp_path))


def test_the_life_of_a_list_run_by_the_real_tools(inbox, follower):
    inbox.init()
    assert follower.read() == []
    for number in (1, 2, 3):
        inbox.deliver(mail(number))
    first, second, third = (item.content for item in follower.read())
    assert b"Subject: Mail 1\n" in first
    assert follower.read() == []

    inbox.remove(first)
    assert follower.read() == [Deletion(first)]

    inbox.purge(second)
    assert follower.read() == [Deletion(second), RawMessage(third), Deletion(first)]
    assert follower.read() == []
    mirror = follower.source.folder / "git/0.git"
    assert "<2@example.org>" not in git(mirror, "cat-file", "--batch", "--batch-all-objects")
    assert list(read_path(inbox.folder)) == [*raw(first, third), Deletion(first)]


def test_a_v1_inbox(inbox, follower):
    inbox.init(version=1)
    inbox.deliver(mail(1))
    [message] = follower.read()
    inbox.remove(message.content)
    assert follower.read() == [Deletion(message.content)]


def test_a_new_epoch_is_noticed_and_a_finished_one_is_left_alone(inbox, follower):
    inbox.append(mail(1))
    assert follower.read() == raw(mail(1))
    inbox.append(mail(2))
    inbox.append(mail(3), epoch=1)
    assert follower.read() == raw(mail(2), mail(3))
    last_fetch = follower.source.folder / "git/0.git/FETCH_HEAD"
    last_fetch.unlink()
    assert follower.read() == []
    assert not last_fetch.exists()


def test_reading_resumes_after_the_last_batch(inbox, follower, monkeypatch):
    monkeypatch.setattr(inbox_module, "BATCH_MESSAGES", 2)
    mails = [mail(number) for number in range(5)]
    inbox.append(*mails)
    assert follower.read(batches=1) == raw(*mails[:2])
    assert follower.read() == raw(*mails[2:])


def test_since_reads_recent_mail_and_leaves_the_rest_for_later(inbox, follower):
    inbox.append(OLD[0])
    inbox.append(OLD[1], mail(1), OLD[2], epoch=1)
    assert follower.read(MAY) == raw(mail(1))
    assert not (follower.source.folder / "git/0.git").exists()
    inbox.append(mail(2), epoch=1)
    inbox.append(OLD[1], epoch=1, name="d")
    assert follower.read(MAY) == [RawMessage(mail(2)), Deletion(OLD[1])]
    assert set(follower.read(MAY.replace(year=2019))) >= set(raw(*OLD))
    assert set(follower.read()) >= set(raw(*OLD))
    assert follower.read() == follower.read(MAY) == []


@pytest.mark.parametrize("since", [None, MAY])
def test_a_message_edited_in_history_replaces_the_original(inbox, follower, since):
    inbox.append(mail(1), mail(2, "Private.\n"), mail(3))
    follower.read(since)
    inbox.append(mail(1), mail(2, "Redacted.\n"), mail(3), restart=True)
    expected = [Deletion(mail(2, "Private.\n")), *raw(mail(2, "Redacted.\n"), mail(3))]
    assert follower.read(since) == expected


def test_an_inbox_rebuilt_from_scratch_deletes_nothing(inbox, follower):
    inbox.append(mail(1), mail(2))
    follower.read()
    again = [b"X-Imported: yes\n" + mail(number) for number in (1, 2)]
    inbox.append(*again, restart=True)
    assert follower.read() == raw(*again)


def test_a_server_put_back_to_an_earlier_state_deletes_nothing(inbox, follower):
    inbox.append(mail(1), mail(2))
    follower.read()
    git(inbox.epoch(), "update-ref", "refs/heads/master", "master^")
    assert follower.read() == []
    inbox.append(mail(3))
    assert follower.read() == raw(mail(3))


def test_a_deleted_mirror_is_fetched_again(inbox, follower):
    inbox.append(mail(1))
    follower.read()
    shutil.rmtree(follower.source.folder)
    inbox.append(mail(2))
    assert follower.read() == raw(mail(2))
    shutil.rmtree(follower.source.folder)
    inbox.append(mail(3), restart=True)
    assert follower.read() == raw(mail(3))


def test_what_a_killed_git_leaves_is_cleared(inbox, follower):
    inbox.append(mail(1))
    (follower.source.folder / "git/0.new/objects").mkdir(parents=True)
    follower.read()
    inbox.append(mail(2))
    mirror = follower.source.folder / "git/0.git"
    leftovers = [mirror / "refs/heads/master.lock", mirror / "objects/pack/tmp_pack_x"]
    for path in leftovers:
        path.touch()
    assert follower.read() == raw(mail(2))
    assert not any(path.exists() for path in leftovers)


def test_an_address_that_is_no_inbox(site, tmp_path):
    with pytest.raises(UserError, match="is not a public-inbox"):
        Follower(Inbox(f"http://127.0.0.1:{site.port}/nothing/", tmp_path)).read()


@pytest.mark.parametrize(
    ("answer", "cause"),
    [
        ((200, HTML, CHALLENGE), "HTML page .* challenge"),
        ((403, HTML, CHALLENGE), "HTTP 403.* challenge"),
        ((500, {}, b""), "HTTP 500"),
        ((200, {}, MANIFEST[:-9]), "damaged"),
        ((200, {}, b"[" * 100_000), "damaged"),
        ((200, {}, gzip.compress(b" " * 2**23)), "limit of 4 MB"),
        ((200, {}, b'{"/a/git/0.git": {}, "/b/git/0.git": {}}'), "lists 2 inboxes"),
    ],
)
def test_a_bad_manifest_names_its_cause(answer, cause, tmp_path):
    with web_server(lambda path: answer) as url, pytest.raises(UserError, match=cause):
        Follower(Inbox(url, tmp_path)).read()
    assert not list(tmp_path.iterdir())


def test_a_challenge_that_meets_only_git(tmp_path):
    need("git")

    def answer(path):
        return (200, {}, MANIFEST) if "manifest" in path else (200, HTML, CHALLENGE + b"\n")

    with web_server(answer) as url, pytest.raises(UserError, match="challenge"):
        Follower(Inbox(url, tmp_path)).read()


@pytest.mark.parametrize("page", [CHALLENGE, b"<p>\tWait</p>", b""])
def test_a_page_in_the_place_of_git_fails_and_changes_nothing(inbox, tmp_path, page):
    inbox.append(mail(1))
    git(inbox.epoch(), "update-server-info")
    is_blocked = False

    def answer(path):
        file = inbox.folder / path.removeprefix("/list/").partition("?")[0]
        if "manifest" in path:
            return 200, {}, MANIFEST
        if is_blocked:
            return 200, HTML, page
        return (200, {}, file.read_bytes()) if file.exists() else (404, {}, b"")

    with web_server(answer) as url:
        follower = Follower(Inbox(url, tmp_path))
        assert follower.read() == raw(mail(1))
        is_blocked = True
        with pytest.raises(UserError, match="challenge"):
            follower.read()
    assert list(read_path(follower.source.folder)) == raw(mail(1))


def test_since_is_not_misled_by_an_epoch_whose_last_mail_is_old(inbox, follower):
    inbox.append(OLD[0], mail(1), OLD[1])
    inbox.append(mail(2), epoch=1)
    assert follower.read(MAY) == raw(mail(1), mail(2))


def test_an_old_epoch_is_sampled_only_once(inbox, follower):
    inbox.append(*OLD)
    inbox.append(mail(1), epoch=1)
    follower.read(MAY)
    said = []
    assert not list(follower.source.batches(follower.position, MAY, said.append))
    assert not [line for line in said if line.startswith("Epoch 0")]
    assert [path.name for path in (follower.source.folder / "git").iterdir()] == ["1.git"]


@pytest.mark.parametrize("busy_at", ["manifest", "info/refs"])
@pytest.mark.parametrize("as_date", [False, True])
def test_retry_after_is_passed_on(tmp_path, busy_at, as_date):
    need("git")
    date = format_datetime(datetime.now(UTC) + timedelta(seconds=900), usegmt=True)
    busy = 429, HTML | {"Retry-After": date if as_date else "900"}, CHALLENGE
    with (
        web_server(lambda path: busy if busy_at in path else (200, {}, MANIFEST)) as url,
        pytest.raises(ServerBusyError, match=r"busy \(HTTP 429\)") as refusal,
    ):
        Follower(Inbox(url, tmp_path)).read()
    assert 800 < refusal.value.seconds <= 900


def test_a_manifest_chooses_neither_address_nor_path():
    manifest = json.dumps({"--x/../../git/7.git": {"modified": "x", "fingerprint": 1}}).encode()
    with web_server(lambda path: (200, {}, manifest)) as url:
        [epoch] = remote_epochs(url, 5)
    assert (epoch.number, epoch.url, epoch.modified) == (7, f"{url}git/7.git", None)


def test_a_silent_server_and_a_dead_one(tmp_path):
    with socket.socket() as server:
        server.bind(("127.0.0.1", 0))
        follower = Follower(Inbox(f"http://127.0.0.1:{server.getsockname()[1]}/", tmp_path, 0.1))
        with pytest.raises(UserError, match=r"Cannot reach .* refused"):
            follower.read()
        server.listen()
        with pytest.raises(UserError, match=r"Cannot reach .* timed out"):
            follower.read()


def test_a_server_that_stalls_git(tmp_path):
    need("git")

    def answer(path):
        if "manifest" not in path:
            time.sleep(30)
        return 200, {}, MANIFEST

    with web_server(answer) as url, pytest.raises(UserError, match=r"Cannot fetch .* too slow"):
        Follower(Inbox(url, tmp_path, timeout=1)).read()
