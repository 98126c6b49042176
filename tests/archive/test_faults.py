"""A fault of ours, or of the machine, is never laid on the mail."""

import pytest
from django.core.management import CommandError, call_command

from bugarchive import bugmail
from bugarchive.archive.ingest import derive
from bugarchive.archive.ingest.faults import OurFault
from bugarchive.archive.models import Bug, DirtyBug, Mention, Message
from bugarchive.archive.storage.doctor import check_database
from bugarchive.gcc.revisions import Revision
from bugarchive.search.index import index_status
from tests.support.bugzilla import Thread
from tests.support.lives import family, regression
from tests.support.snapshot import snapshot

STEPS = [(bugmail, "identify"), (bugmail, "parse"), (derive, "fold_bugs"), (derive, "rows_of")]
every_step = pytest.mark.parametrize(("module", "name"), STEPS, ids=[name for _, name in STEPS])


def breaking(monkeypatch, module, name, error, when=lambda *_: True):
    real = getattr(module, name)

    def broken(*arguments, **options):
        if when(*arguments):
            raise error
        return real(*arguments, **options)

    monkeypatch.setattr(module, name, broken)


def on_comments(*numbers):
    def when(bugs):
        mails = [mail for bug in bugs if bug.number == 100 for mail in bug.mails]
        return {c.number for mail in mails for c in mail.notification.comments} & set(numbers)

    return when


@every_step
@pytest.mark.parametrize(
    ("error", "status", "words"), [(KeyError("oops"), 1, "oops"), (MemoryError(), 75, "of memory")]
)
def test_a_rebuild_that_fails_keeps_the_old_rows_and_says_so(
    archive, monkeypatch, module, name, error, status, words
):
    archive.add(*family())
    before = snapshot()
    breaking(monkeypatch, module, name, error)
    with pytest.raises(CommandError, match=words) as raised:
        call_command("rebuild")
    assert (raised.value.returncode, snapshot()) == (status, before)
    monkeypatch.undo()
    call_command("rebuild")
    assert (DirtyBug.objects.count(), snapshot()) == (0, before)


@pytest.mark.parametrize("number", ["9" * 11, "9" * 23])
def test_a_number_too_large_for_a_revision_is_only_text(archive, number):
    bug = Thread(1, "[16 Regression] Melts")
    bug.file("2026-03-02", f"Since https://gcc.gnu.org/viewcvs?rev={number}")
    bug.commit("2026-03-03", f"r16-{number}", "ef" * 20)
    bug.commit("2026-03-04", f"r{number}-1", "ab" * 20)
    assert archive.add(bug).failed == 0
    assert archive.bug(1).comment_count == 3
    assert not Mention.objects.exclude(name=None, svn=None).exists()


def test_a_number_too_large_for_its_column_stops_no_other_mail(archive, monkeypatch):
    def misread(name):
        return Revision(svn=1 << 40) if name[0] == "r14-777" else Revision(name[0])

    monkeypatch.setattr("bugarchive.gcc.revisions._of_name", misread)
    bug = Thread(1, "Melts")
    counts = archive.add(bug.file("2026-03-02", "Hot."), bug.update("2026-03-03", "See r14-777."))
    assert (counts.failed, archive.bug(1).comment_count) == (1, 1)


@every_step
def test_a_first_ingest_that_can_read_nothing_fails_and_keeps_the_mail(
    archive, monkeypatch, module, name
):
    breaking(monkeypatch, module, name, KeyError("oops"))
    with pytest.raises(OurFault, match="oops"):
        archive.add(regression())
    monkeypatch.undo()
    call_command("rebuild")
    assert archive.bug(100).comment_count == 5


def test_the_plainest_bugmail_makes_a_bug():
    assert derive.general_fault() is None


def test_a_bug_never_loses_mail_that_was_read_before(archive, monkeypatch, tmp_path):
    *early, late = regression().mails
    archive.add(*early)
    breaking(monkeypatch, derive, "fold_bugs", KeyError("oops"), on_comments(1))
    (tmp_path / "late.eml").write_bytes(late)
    (tmp_path / "other.eml").write_bytes(Thread(7, "Other").file("2026-03-02", "Fine."))
    before = Bug.objects.values().get()
    with pytest.raises(CommandError, match=r"bug 100 could not be read.*oops"):
        call_command("ingest", tmp_path / "late.eml", tmp_path / "other.eml")
    assert Bug.objects.values().get(number=100) == before
    assert (archive.bug(7).title, index_status().lag) == ("Other", 0)
    assert "oops" in DirtyBug.objects.get().fault
    assert any("oops" in fault for fault in check_database(lambda *_: None))


def test_running_out_of_memory_leaves_the_bug_marked_for_the_next_run(archive, monkeypatch):
    breaking(monkeypatch, derive, "fold_bugs", MemoryError(), on_comments(0))
    with pytest.raises(OSError, match="bug 100 could not be read: out of memory"):
        archive.add(regression(), Thread(7, "Other").file("2026-03-02", "Fine."))
    assert list(DirtyBug.objects.values_list("key", flat=True)) == [100]
    assert list(Bug.objects.values_list("key", flat=True)) == [7]
    monkeypatch.undo()
    archive.add()
    assert archive.bug(100).comment_count == 5


def long_bug(comments):
    bug = Thread(100, "Long")
    for number in range(comments):
        bug.update(f"2026-03-02 10:{number:02}", "More.")
    return bug


def test_one_odd_mail_in_a_long_thread_is_found_in_a_few_folds(archive, monkeypatch):
    folds = []
    trips = on_comments(17)
    breaking(monkeypatch, derive, "fold_bugs", KeyError(), lambda *a: folds.append(1) or trips(*a))
    assert archive.add(long_bug(60)).failed == 1
    assert (archive.bug(100).comment_count, len(folds) < 16) == (59, True)
    call_command("rebuild")
    assert any("1 message" in fault for fault in check_database(lambda *_: None))


@pytest.mark.parametrize("group_bytes", [1, derive.GROUP_BYTES])
def test_an_odd_mail_costs_the_bugs_folded_beside_it_nothing(archive, monkeypatch, group_bytes):
    monkeypatch.setattr(derive, "GROUP_BYTES", group_bytes)
    breaking(monkeypatch, derive, "fold_bugs", KeyError(), on_comments(2))
    others = [Thread(number, "Other").file("2026-03-02", "Fine.") for number in (7, 107)]
    assert archive.add(long_bug(4), *others).failed == 1
    assert dict(Bug.objects.values_list("number", "comment_count")) == {7: 1, 100: 3, 107: 1}


def test_many_odd_mails_on_one_bug_are_our_fault(archive, monkeypatch):
    breaking(monkeypatch, derive, "fold_bugs", KeyError(), on_comments(*range(10)))
    with pytest.raises(OurFault):
        archive.add(long_bug(20))
    assert not Message.objects.filter(bug_key=None).exists()


@pytest.mark.parametrize("junk", [b"\1junk", b"\2junk"])
def test_a_message_damaged_on_disk_holds_its_bug_and_no_other(archive, junk):
    archive.add(*family())
    Message.objects.filter(pk=Message.objects.filter(bug_key=100)[0].pk).update(packed=junk)
    with pytest.raises(CommandError, match="bug 100 could not be read"):
        call_command("rebuild")
    assert list(DirtyBug.objects.values_list("key", flat=True)) == [100]
