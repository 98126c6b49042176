import re
from itertools import permutations

import pytest

from tests.fold.folding import fold
from tests.support.bugzilla import ADA, Thread, as_extract
from tests.support.lives import regression


def without_field_headers(mail):
    return re.sub(rb"(?m)^X-Bugzilla-.*\n", b"", mail)


def test_a_whole_life():
    bug = fold(regression().mails).present
    assert (bug.status, bug.is_open, bug.resolution) == ("ASSIGNED", True, None)
    assert (bug.priority, bug.assignee, bug.reporter) == ("P2", ADA.address, "cy@example.org")
    assert (bug.is_regression, bug.branches) == (True, ("12",))
    assert (bug.known_to_work, bug.known_to_fail) == (["11.4.0"], ["12.1.0"])
    assert (f"{bug.opened:%d %H}", f"{bug.changed:%d %H}") == ("02 09", "10 10")


def test_the_markers_history_is_kept():
    markers = fold(regression().mails).thread.markers
    assert [(m.since.day, m.branches) for m in markers] == [
        (2, None),
        (3, ("12", "13", "14")),
        (10, ("12",)),
    ]


def test_a_marker_renamed_with_no_mail_shows_in_the_next_subject():
    bug = Thread(1, "[13 Regression] Melts")
    bug.file("2026-03-02 09:00", "It melts.")
    bug.update("2026-04-20 09:00", summary="[13/14 Regression] Melts")
    bug.mails.pop()
    bug.update("2026-05-02 09:00", "Still does.")
    assert [m.branches for m in fold(bug.mails).thread.markers] == [("13",), ("13", "14")]


def test_a_bug_first_seen_in_mid_life_has_no_invented_past():
    folded = fold(regression().mails[3:])
    assert (folded.present.opened, folded.present.reporter) == (None, None)
    assert folded.present.status == "ASSIGNED"
    assert folded.thread.missing_comments() == [(0, 1)]


def test_lists_are_edited_item_by_item():
    bug = Thread(1, "Melts", known_to_fail="12.1.0, 13.1.0")
    bug.file("2026-03-02 09:00", "It melts.")
    bug.update("2026-03-03 09:00", known_to_fail="13.1.0, 14.0")
    assert fold(bug.mails).present.known_to_fail == ["13.1.0", "14.0"]


def test_a_dependency_notice_changes_only_the_dependency_list():
    meta, other = Thread(1, "[meta-bug] Widgets", status="NEW"), Thread(2, "Melts")
    meta.file("2026-03-02 09:00", "Tracker.")
    meta.notify_dependency("2026-03-09 09:00", other)
    folded = fold(map(without_field_headers, meta.mails))
    assert (folded.present.status, folded.present.changed.day) == ("NEW", 2)
    assert [(link.kind, link.target_number) for link in folded.links] == [("depends_on", 2)]


@pytest.mark.parametrize("strip", [bytes, without_field_headers])
@pytest.mark.parametrize("day", range(10, 16))
def test_within_one_second_the_chain_decides(strip, day):
    # The day varies the content hashes, which would decide if nothing else did.
    bug = Thread(1, "Melts")
    bug.file("2026-03-02 09:00", "It melts.")
    when = f"2026-03-{day} 09:00"
    bug.update(when, status="NEW")
    bug.update(when, "Mine.")
    bug.update(when, status="ASSIGNED")
    bug.update(when, status="RESOLVED", resolution="FIXED")
    assert fold(map(strip, bug.mails)).present.status == "RESOLVED"


def test_within_one_second_the_higher_comment_wins():
    bug = Thread(1, "Melts")
    for number in range(1, 6):
        bug.update("2026-03-02 09:00", "Again.", priority=f"P{6 - number}")
    assert fold(bug.mails).present.priority == "P1"


def test_reopening_ends_a_duplicate():
    bug, original = Thread(1, "Melts"), Thread(2, "Melts too")
    bug.mark_duplicate("2026-03-02 09:00", original)
    assert fold(bug.mails).present.duplicate_of == 2
    bug.update("2026-03-03 09:00", status="REOPENED", resolution="")
    assert fold(bug.mails).present.duplicate_of is None


def test_a_status_known_only_from_an_undated_filing_is_not_the_present_one():
    bug = fold(map(as_extract, regression().mails[:1])).present
    assert (bug.status, bug.status_is_from_filing, bug.is_open) == ("UNCONFIRMED", True, None)


def test_among_extracts_the_highest_comment_wins():
    mails = [as_extract(mail) for mail in regression().mails]
    for order in permutations([mails[0], mails[1], mails[3], mails[5]]):
        bug = fold(order).present
        assert (bug.branches, bug.status, bug.is_open) == (("12",), "NEW", True)


def test_an_extract_adds_its_comment_but_overrides_nothing_dated():
    mails = regression().mails
    folded = fold([mails[0], as_extract(mails[1]), mails[3], as_extract(mails[5])])
    assert folded.present.branches == ("12", "13", "14")
    assert folded.present.known_to_work == ["11.4.0"]
    assert [comment.number for comment in folded.thread.comments] == [0, 1, 2, 4]


def test_a_bug_with_no_summary_is_titled_by_its_first_prose():
    extract = b"Comment # 3 on bug 77 from Ada Quill\n\nThe linker hangs on this input.\nMore.\n"
    bug = fold([extract], "unknown").present
    assert (bug.summary, bug.status, bug.title) == (None, None, "The linker hangs on this input.")


@pytest.mark.parametrize(
    ("status", "resolution", "original"),
    [("Closed", "Duplicate", 7), ("RESOLVED", "DUPE", 7), ("RESOLVED", "FIXED", None)],
)
def test_a_duplicate_under_a_sites_own_spelling(status, resolution, original):
    bug = Thread(1, "Melts")
    bug.mark_duplicate("2026-03-02", Thread(7, "Melts too"))
    bug.update("2026-03-03", status=status, resolution=resolution)
    present = fold(bug.mails).present
    assert (present.is_open, present.duplicate_of) == (False, original)


def test_a_bug_filed_with_no_description_lacks_no_comment():
    bug = Thread(1, "Melts")
    bug.file("2026-03-02", "")
    bug.update("2026-03-03", "Hot.")
    assert fold(bug.mails).thread.missing_comments() == []


def test_outside_gcc_a_pr_is_no_bug_of_the_tracker():
    mail = Thread(1, "Melts", url="https://bugs.example.org/").file("2026-03-02", "See PR 4242.")
    assert fold([mail], "bugs.example.org").links == ()


def test_among_extracts_a_bare_reopening_follows_the_comment_that_closed():
    bug = Thread(1, "Melts")
    bug.update("2026-03-01", "Fixed.", status="RESOLVED", resolution="FIXED")
    bug.update("2026-03-02", status="REOPENED", resolution="")
    present = fold([as_extract(mail) for mail in bug.mails]).present
    assert (present.status, present.resolution) == ("REOPENED", None)


def test_dated_mail_edits_a_list_that_an_extract_began():
    bug = Thread(1, "Melts", known_to_fail="12.1.0, 13.1.0")
    filing = as_extract(bug.file("2026-03-02 09:00", "It melts."))
    edit = bug.update("2026-03-03 09:00", known_to_fail="13.1.0, 14.0")
    assert fold([filing, edit]).present.known_to_fail == ["13.1.0", "14.0"]


@pytest.mark.parametrize(
    ("days", "told"),
    [
        (("2036-03-03", "2026-03-04", "2026-03-05"), ("03-04", "03-04", "03-05")),
        (("2036-03-03", "2036-03-04", "2026-03-05"), None),
        (("2026-03-03", "2026-03-04", "2006-03-05"), ("03-03", "03-04", "03-04")),
        (("2026-03-03", "2006-03-04", "2026-03-05"), ("03-03", "03-03", "03-05")),
    ],
)
def test_comment_numbers_overrule_a_date_that_contradicts_them(days, told):
    bug = Thread(1, "Melts")
    bug.file("2026-03-02", "Hot.")
    bug.update(days[0], "Confirmed.", status="NEW")
    bug.update(days[1], "Mine.", status="ASSIGNED")
    bug.update(days[2], "Fixed.", status="RESOLVED", resolution="FIXED")
    folded = fold(bug.mails)
    assert folded == fold(bug.mails[::-1])
    assert [comment.number for comment in folded.thread.comments] == [0, 1, 2, 3]
    assert (folded.present.is_open, folded.present.resolution) == (False, "FIXED")
    if told:  # Two wrong dates outvote a right one, but the order holds.
        dates = [f"{comment.date:%F}" for comment in folded.thread.comments[1:]]
        assert dates == [f"2026-{day}" for day in told]


def test_of_two_comments_at_odds_the_earlier_date_is_believed():
    bug = Thread(1, "Melts")
    bug.update("2036-03-03", "Confirmed.", status="NEW")
    bug.update("2026-03-04", "Fixed.", status="RESOLVED", resolution="FIXED")
    present = fold(bug.mails).present
    assert (present.is_open, present.changed.year) == (False, 2026)
