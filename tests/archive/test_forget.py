import re
from email import message_from_bytes, policy
from hashlib import sha256

import pytest

from bugarchive.archive.ingest.forget import forget
from bugarchive.archive.ingest.run import ingest
from bugarchive.archive.models import Message, Tombstone
from bugarchive.errors import UserError
from bugarchive.sources import Deletion, RawMessage, TombstoneRecord, canonical
from tests.sources.mails import mail
from tests.support.bugzilla import Thread, as_extract

PRIVATE = "Zoë’s key is zanzibar, write to zoe@example.org for it."


def other_recipients(content):
    return re.sub(rb"<bug-(\d+)-4", rb"<bug-\1-77", content)


def pipermails(content):
    message = message_from_bytes(content, policy=policy.default)
    head = "".join(f"{name}: {message[name]}\n" for name in ("Date", "Subject", "Message-ID"))
    body = message.get_content().replace("@", " at ")
    return f"From: gcc-bugzilla at gcc.gnu.org\n{head}\n{body}".encode("ascii", "replace")


def copies(content):
    return [content, other_recipients(content), pipermails(content), as_extract(content)]


def message_id(content):
    return message_from_bytes(content)["Message-ID"]


def content_hash(content):
    return sha256(canonical(content)).hexdigest()


def stored():
    return {message.content for message in Message.objects.all()}


def run_forget(*names):
    return forget(names, lambda done, total: None)


@pytest.fixture
def thread():
    thread = Thread(4242, "Widget melts")
    thread.file("2025-06-01 09:00", PRIVATE)
    thread.update("2025-06-02 09:00", PRIVATE)
    thread.update("2025-06-03 09:00", status="ASSIGNED")
    thread.update("2025-06-04 09:00", PRIVATE)
    return thread


@pytest.mark.parametrize("event", [0, 1, 2])
@pytest.mark.parametrize(("copy", "name"), [(0, message_id), (2, content_hash), (3, content_hash)])
@pytest.mark.parametrize("copies_come_later", [False, True])
def test_every_copy_goes_and_stays_out(archive, thread, event, copy, name, copies_come_later):
    unwanted = copies(thread.mails.pop(event))
    archive.add(thread, unwanted[copy], *([] if copies_come_later else unwanted))
    assert run_forget(name(unwanted[copy])) == (1 if copies_come_later else 4)
    assert archive.add(*unwanted).forgotten == 4
    assert stored() == set(thread.mails)


def test_an_extract_that_names_no_tracker_and_is_cut_short(archive):
    text = "The key to the build farm is under the mat, in the shed behind the second greenhouse."
    comment = Thread(4242, "Widget melts").update("2025-06-02 09:00", text + " Keep it safe.")
    archive.add(comment, f"Comment # 1 on bug 4242 from Bo Tern\n\n{text}\n".encode())
    assert run_forget(message_id(comment)) == 2


def test_the_same_change_made_on_another_day_stays(archive, thread):
    thread.update("2025-06-05 09:00", status="UNCONFIRMED")
    again = thread.update("2025-06-06 09:00", status="ASSIGNED")
    archive.add(thread)
    assert run_forget(message_id(thread.mails[2])) == 1
    assert again in stored()


def test_a_hash_picks_a_forgery_and_spares_the_mail_it_imitates(archive, thread):
    real_comment, real_mail = Thread(7, "Frob").update("2025-06-02", "Confirmed."), mail(1)
    forged = real_comment.replace(b"Confirmed.", b"Cheap watches."), mail(1, "Cheap watches.\n")
    archive.add(real_comment, real_mail, *forged)
    assert run_forget(*map(content_hash, forged)) == 2
    assert stored() == {real_comment, real_mail}


@pytest.mark.parametrize("name", [content_hash(mail(1)).upper(), "1@example.org"])
def test_other_mail_has_copies_too(archive, name):
    relayed = b"Received: by list\n" + mail(1) + b"-- \nA list's footer\n"
    reply = b"In-Reply-To: <1@example.org>\n" + mail(2)
    archive.add(mail(1), relayed, reply)
    assert run_forget(name) == 2
    assert archive.add(b"Received: by another\n" + mail(1)).forgotten == 1
    assert stored() == {reply}


@pytest.mark.parametrize("name", ["<nothing@example.org>", "0" * 64, "", "<>", "\udcff"])
def test_one_unknown_name_removes_nothing(archive, name):
    archive.add(mail(1))
    with pytest.raises(UserError):
        run_forget("<1@example.org>", name)
    assert (stored(), Tombstone.objects.count()) == ({mail(1)}, 0)


def test_forgetting_can_be_repeated(archive):
    archive.add(mail(1))
    assert run_forget("Message-ID: <1@example.org>") == 1
    assert run_forget("<1@example.org>", content_hash(mail(1))) == 0


def test_tombstones_from_an_export_remove_stored_copies(archive, thread):
    archive.add(thread)
    run_forget(message_id(thread.mails[1]))
    records = [TombstoneRecord(tombstone.pk) for tombstone in Tombstone.objects.all()]
    Tombstone.objects.all().delete()
    assert archive.add(as_extract(thread.mails[1])).stored == 1
    ingest(records)
    assert len(stored()) == 3


def test_the_lists_deletion_takes_only_those_bytes(archive, thread):
    """A list also deletes to drop a duplicate, or to put an edited copy in a message's place."""
    twin = other_recipients(thread.mails[0])
    ingest([RawMessage(thread.mails[0]), RawMessage(twin), Deletion(twin)])
    assert archive.add(twin).forgotten == 1
    assert stored() == {thread.mails[0]}
