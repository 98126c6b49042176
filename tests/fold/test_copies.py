import re

from tests.fold.folding import fold
from tests.support.bugzilla import Thread, as_extract
from tests.support.lives import regression


def for_another_recipient(mail):
    return mail.replace(b"-4@", b"-17@").replace(b"-4-", b"-17-")


def as_pipermail(mail):
    return re.sub(rb"(?m)^X-Bugzilla-.*\n", b"", mail)


def told(folded):
    return [(e.date, e.changes, [c.text for c in e.comments]) for e in folded.thread.entries]


def test_every_kind_of_copy_is_one_event():
    mails = regression().mails
    copies = [copy(m) for m in mails for copy in (for_another_recipient, as_pipermail, as_extract)]
    alone, merged = fold(mails), fold(mails + copies)
    assert merged.present == alone.present
    assert told(merged) == told(alone)
    assert {len(entry.messages) for entry in merged.thread.entries} == {4}


def test_a_change_that_is_really_made_twice_is_told_twice():
    bug = Thread(1, "Melts")
    for seconds, priority in enumerate(["P1", "P3", "P1"]):
        bug.update(f"2026-03-02 09:00:{seconds:02}", priority=priority)
    assert len(fold(bug.mails).thread.entries) == 3


def test_copies_sent_a_moment_apart_are_one_event():
    mail = Thread(1, "Melts").update("2026-03-02 09:00:00", priority="P1")
    later = for_another_recipient(mail).replace(b"09:00:00", b"09:00:04")
    assert len(fold([mail, later]).thread.entries) == 1


def test_the_copy_that_kept_its_characters_is_shown():
    mail = Thread(1, "Melts").update("2026-03-02 09:00", "It says ‘no’.")
    mangled = re.sub(rb"(=[0-9A-F]{2}){3}", b"?", mail)
    for other in (mangled, as_pipermail(mangled)):
        assert fold([other, mail]).thread.comments[0].text == "It says ‘no’."


def test_a_move_from_c_to_cxx_is_no_copy_of_the_move_back():
    bug = Thread(1, "Melts", component="c")
    bug.update("2026-03-02 09:00", component="c++")
    bug.update("2026-03-02 09:01", component="c")
    assert [entry.changes[0].added for entry in fold(bug.mails).thread.entries] == ["c++", "c"]


def test_the_same_change_a_day_later_is_no_copy_though_the_mail_between_is_missing():
    bug = Thread(1, "Melts")
    for day, priority in enumerate(["P1", "P3", "P1"], 1):
        bug.update(f"2026-03-0{day}", priority=priority)
    assert len(fold(bug.mails[::2]).thread.entries) == 2


def test_a_comment_that_was_also_mailed_with_the_next_is_told_once():
    alone = Thread(1, "Melts").update("2026-03-02", "First.")
    together = alone + b"\n--- Comment #2 from Bo Tern <bo at dev dot example.org> ---\nSecond.\n"
    assert [c.text for c in fold([alone, together]).thread.comments] == ["First.", "Second."]
