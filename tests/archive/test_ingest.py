from dataclasses import asdict

import pytest
from django.db import transaction
from hypothesis import given, settings
from hypothesis import strategies as st

from bugarchive.archive.ingest import derive
from bugarchive.archive.ingest.rebuild import mark_everything
from bugarchive.archive.ingest.run import Ingest, ingest
from bugarchive.archive.models import (
    Archive,
    Bug,
    BugBranch,
    DirtyBug,
    Message,
    Outcome,
    RemovedBug,
)
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.archive.storage.compression import compress, decompress
from bugarchive.errors import UserError
from bugarchive.sources.items import RawMessage
from tests.support.bugzilla import Thread, as_extract
from tests.support.lives import family, regression
from tests.support.snapshot import snapshot

DATED = [mail for bug in family() for mail in bug.mails]
EXTRACTS = [as_extract(mail) for mail in DATED]
REPLY = b"From: ada@example.org\nSubject: Re: [Bug c++/100] Melts\n\n> It melts.\nDoes it?\n"
NO_TRACKER = b"Comment # 3 on bug 100 from Ada Quill\n\nThe linker hangs.\n"


def derived_from(runs):
    with transaction.atomic():
        for run in runs:
            ingest(RawMessage(mail) for mail in run)
        result = snapshot()
        transaction.set_rollback(True)
    return result


@pytest.mark.parametrize(
    "mails", [DATED, EXTRACTS, DATED[::2] + EXTRACTS], ids=["dated", "extracts", "mixed"]
)
@settings(max_examples=12)
@given(data=st.data())
def test_order_repetition_and_runs_change_nothing(archive, mails, data):
    repeats = data.draw(st.lists(st.sampled_from(mails), max_size=5))
    arrival = data.draw(st.permutations(mails + repeats))
    cuts = sorted(data.draw(st.lists(st.integers(0, len(arrival)), max_size=3)))
    runs = [arrival[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    assert derived_from(runs) == derived_from([mails])


def test_counts_and_a_repeated_run(archive):
    mails = [*regression().mails, REPLY]
    assert asdict(archive.add(*mails, mails[0])) == {
        "read": 8,
        "stored": 7,
        "already_stored": 1,
        "not_bugmail": 1,
        "failed": 0,
        "forgotten": 0,
    }
    counter = Archive.current().counter
    again = archive.add(*mails)
    assert (again.stored, again.already_stored, again.not_bugmail) == (0, 7, 0)
    assert Archive.current().counter == counter


def test_mail_that_trips_the_fold_is_kept_and_a_rebuild_tries_it_again(archive, monkeypatch):
    real_fold = derive.fold_bugs

    def fragile_fold(bugs):
        mails = [mail for bug in bugs for mail in bug.mails]
        if any(c.number == 1 for mail in mails for c in mail.notification.comments):
            raise ValueError("a fault\0")
        return real_fold(bugs)

    with monkeypatch.context() as patch:
        patch.setattr(derive, "fold_bugs", fragile_fold)
        assert archive.add(regression()).failed == 1
    assert "a fault" in Message.objects.get(outcome=Outcome.FAILED).reason
    assert archive.bug(100).comment_count == 4
    mark_everything()
    derive.fold_dirty_bugs()
    assert archive.bug(100).comment_count == 5
    assert not Message.objects.filter(bug_key=None).exists()


def test_mail_with_no_tracker_never_lands_on_a_gcc_bug(archive):
    archive.add(regression(), NO_TRACKER)
    assert archive.bug(100).tracker == "gcc.gnu.org"
    assert archive.bug(100, "unknown").title == "The linker hangs."


def test_ingesting_again_with_a_tracker_moves_only_mail_that_names_none(archive):
    archive.add(regression(), NO_TRACKER)
    archive.add(regression(), NO_TRACKER, tracker="https://Bugs.Example.org/zilla")
    archive.add(NO_TRACKER)
    assert sorted(Bug.objects.values_list("tracker", "tracker_url")) == [
        ("bugs.example.org", "https://Bugs.Example.org/zilla/"),
        ("gcc.gnu.org", "https://gcc.gnu.org/bugzilla/"),
    ]
    assert RemovedBug.objects.count() == 1


@pytest.mark.parametrize("tracker", ["ftp://example.org", "two words", "https://", "http://[x"])
def test_a_bad_tracker_is_refused(tracker):
    with pytest.raises(UserError, match="is no tracker"):
        Ingest(tracker)


def test_without_gcc_mail_the_largest_tracker_is_the_default(archive):
    archive.add(
        NO_TRACKER,
        *(
            Thread(n, "Melts", url="https://b.example.org/").file("2026-03-02", "Hot.")
            for n in (1, 2)
        ),
    )
    assert archive.bug(1).tracker == "b.example.org"
    with pytest.raises(NotFound):
        archive.bug(100)


def test_a_bug_that_gets_mail_while_it_is_folded_stays_dirty(archive, monkeypatch):
    *early, late = regression().mails
    real_write = derive._write

    def write_after_more_mail(jobs):
        Ingest().store([RawMessage(late)])
        real_write(jobs)

    with monkeypatch.context() as patch:
        patch.setattr(derive, "_write", write_after_more_mail)
        archive.add(*early)
    assert DirtyBug.objects.exists()
    archive.add()
    assert archive.bug(100).branches == ["12"]


def test_a_rebuild_gives_the_same_archive_and_ends_the_call_for_one(archive):
    archive.add(*DATED, REPLY)
    before = snapshot()
    Archive.objects.update(derived_version=0)
    Bug.objects.update(title="stale")
    assert Archive.current().needs_rebuild
    mark_everything()
    derive.fold_dirty_bugs()
    assert snapshot() == before
    assert not Archive.current().needs_rebuild


def test_nul_bytes_and_over_long_values_fit_any_database(archive):
    noise = "".join(f"{n * 7919:x}" for n in range(1500))
    bug = Thread(5, "Melts", component=noise, assignee=f"{noise}@example.org", priority=noise)
    mail = bug.file("2026-03-02", "Before NUL after.").replace(b"NUL", b"\0")
    assert archive.add(mail).failed == 0
    assert archive.bug(5).comment_count == 1


@pytest.mark.parametrize(
    "packed",
    [
        "01787ddddc47db233b27e06b6a02000ff01e4b",
        "0228b52ffd24559d0000000640006e82aca130ba66b3d3283b4fb14103802b0eb3",
    ],
)
def test_mail_packed_in_any_format_still_opens(packed):
    mail = (
        b"X-Bugzilla-Product: gcc\nX-Bugzilla-Component: middle-end\n\nYou are receiving this mail"
    )
    assert decompress(bytes.fromhex(packed)) == mail == decompress(compress(mail))
    assert decompress(memoryview(bytes.fromhex(packed)).cast("c")) == mail


def test_several_long_values_of_four_byte_letters_fit_one_index_entry(archive):
    noise = "".join(chr(0x20000 + n * 7919 % 40000) for n in range(600))
    bug = Thread(5, "[14 Regression] Melts", status=noise, priority=noise[::-1])
    bug.file("2026-03-02", "Hot.")
    assert archive.add(bug).failed == 0
    assert archive.bug(5).priority == noise[::-1]
    assert BugBranch.objects.get().priority == noise[::-1][:200]
