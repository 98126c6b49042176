import imaplib
import json
from datetime import UTC, datetime

import pytest

from bugarchive.errors import UserError
from bugarchive.sources import imap, read_path
from bugarchive.sources.addresses import parse_address
from bugarchive.sources.imap import ImapFolder, LoginRefusedError

from .mails import mail
from .servers import Follower, Site, make_certificate, need


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    need("public-inbox-init")
    site = Site(tmp_path_factory.mktemp("imap"), inboxes=2)
    inbox = site.new_inbox()
    inbox.init()
    inbox.append(mail(1, day="1 Jan 2020"), mail(2, "From me\n"), mail(3, "é\n"))
    inbox.run("index", inbox.folder)
    site.long_list = site.new_inbox()
    site.long_list.init("--skip-artnum=49998")
    site.long_list.deliver(mail(49999))
    certificate, key = make_certificate(site.home)
    with site.serving("imapd", "imaps", f"--cert={certificate}", f"--key={key}"):
        yield inbox


@pytest.fixture
def follow(served, monkeypatch):
    monkeypatch.setenv("SSL_CERT_FILE", str(served.site.home / "certificate.pem"))

    def follower(folder="inbox.list0.0", host="127.0.0.1"):
        address = parse_address(f"imaps://ada@{host}:{served.site.port}/{folder}")
        return Follower(ImapFolder(address, "sesame"))

    return follower


def test_imap_gives_the_same_bytes_as_git_and_then_only_new_mail(served, follow):
    follower = follow()
    assert follower.read() == list(read_path(served.folder))
    assert follower.read() == []
    served.deliver(mail(4))
    assert follower.read() == list(read_path(served.folder))[-1:]
    assert "sesame" not in follower.position + repr(follower.source)


def test_all_slices_are_followed_and_new_ones_too(served, follow):
    def subjects(follower):
        return [int(item.content.split(b"Subject: Mail ")[1][:5]) for item in follower.read()]

    parent, first = follow("inbox.list1"), follow("inbox.list1.0")
    assert subjects(parent) == subjects(first) == [49999]
    for number in (50000, 50001):
        served.site.long_list.deliver(mail(number))
    assert subjects(parent) == subjects(first) == [50000, 50001]
    assert subjects(parent) == subjects(first) == []
    assert subjects(follow("INBOX.list1.1")) == [50001]


def test_a_folder_above_the_lists_is_refused(follow):
    with pytest.raises(UserError, match="only holds other folders"):
        follow("INBOX").read()
    with pytest.raises(UserError, match=r"no folder inbox\.list0\.7"):
        follow("inbox.list0.7").read()


def test_reading_resumes_after_the_last_batch(served, follow, monkeypatch):
    monkeypatch.setattr(imap, "BATCH_MESSAGES", 2)
    follower, everything = follow(), list(read_path(served.folder))
    assert follower.read(batches=1) == everything[:2]
    assert follower.read() == everything[2:]


def test_since_leaves_older_mail_for_later(served, follow):
    follower, everything = follow(), list(read_path(served.folder))
    since = datetime(2025, 5, 1, tzinfo=UTC)
    assert follower.read(since) == everything[1:]
    assert follower.read(since) == []
    assert follower.read() == everything


def test_a_new_uidvalidity_starts_afresh(follow):
    follower = follow()
    everything = follower.read()
    [marks] = json.loads(follower.position).values()
    follower.position = json.dumps({"1": marks})
    assert follower.read() == everything


def test_the_folder_is_opened_read_only(follow, monkeypatch):
    sent, send = [], imaplib.IMAP4.send
    monkeypatch.setattr(imaplib.IMAP4, "send", lambda *call: (sent.append(call[1]), send(*call)))
    follow().read()
    assert {line.split()[1] for line in sent} == set(b"CAPABILITY LOGIN EXAMINE UID LOGOUT".split())
    assert b"BODY.PEEK[]" in sent[-2]


def test_an_oversized_message_is_not_downloaded(follow, monkeypatch):
    monkeypatch.setattr(imap, "MAX_MESSAGE_BYTES", 10)
    assert follow().read()[0].origin.endswith("inbox.list0.0, UID 1")


def test_the_certificate_is_checked(follow, monkeypatch):
    with pytest.raises(UserError, match=r"not trusted .*mismatch"):
        follow(host="localhost").read()
    monkeypatch.delenv("SSL_CERT_FILE")
    with pytest.raises(UserError, match=r"not trusted .*SSL_CERT_FILE"):
        follow().read()


def test_a_missing_folder_is_named(follow):
    with pytest.raises(UserError, match="no folder Entwürfe"):
        follow("Entwürfe").read()


def test_a_refused_login_does_not_repeat_the_password(follow, monkeypatch):
    def refuse(server, user, password):  # public-inbox admits everybody.
        raise imaplib.IMAP4.error(f"bad password {password}")

    monkeypatch.setattr(imaplib.IMAP4, "login", refuse)
    with pytest.raises(LoginRefusedError, match="refused the login of ada") as refusal:
        follow().read()
    assert "sesame" not in str(refusal.value)


def test_folder_names_are_spelled_as_the_standard_says():
    assert imap._utf7("mail/台北/R&D") == "mail/&U,BTFw-/R&-D"
