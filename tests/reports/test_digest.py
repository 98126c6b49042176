import random

import pytest

from bugarchive.reports.weeks import period_named
from tests.reports.bugs import (
    EARLIER,
    FIXED,
    FRIDAY,
    LATER,
    MONDAY,
    THURSDAY,
    TUESDAY,
    WEDNESDAY,
    bookends,
    marked,
    regression,
    sha,
)
from tests.support.bugzilla import ADA, Thread, as_extract

W12 = "/api/digests/2026-W12"
EVENTS = ("new", "fixed", "partly_fixed", "closed", "reopened", "bisected", "raised")


def events(digest):
    return {part: digest[part] for part in EVENTS if digest[part]}


def row(digest, branch):
    return next(each for each in digest["branches"] if each["branch"] == branch)


def test_the_turn_of_a_year(archive, get):
    dates = ["2026-12-27 23:59:59", "2026-12-28 00:00", "2027-01-03 23:59:59", "2027-01-04 00:00"]
    archive.add(*(regression(number, filed=date) for number, date in enumerate(dates, 10)))
    weeks = ["2026-W52", "2026-W53", "2027-W01"]
    assert [get(f"/api/digests/{week}")["new"] for week in weeks] == [[10], [12, 11], [13]]
    counts = [row(get(f"/api/digests/{week}"), "16") for week in weeks]
    assert [(each["open"]["P3"], each["change"]["P3"]) for each in counts] == [
        (1, 1),
        (3, 2),
        (4, 1),
    ]
    assert str(period_named("2026-W53").next) == "2027-W01"
    page = get("/digests/2026-W53")
    assert 'href="/digests/2026-W52"' in page
    assert 'href="/digests/2027-W01"' in page


def test_a_fix_at_the_turn_of_a_week_belongs_to_the_new_one(archive, get):
    sunday, monday = regression(10, priority="P1"), regression(11, priority="P1")
    sunday.update("2026-03-22 23:59:59", **FIXED)
    monday.update("2026-03-23 00:00:00", **FIXED)
    archive.add(sunday, monday)
    weeks = get(W12), get("/api/digests/2026-W13")
    assert [(week["fixed"], week["open_p1"]) for week in weeks] == [([10], [11]), ([11], [])]
    assert [row(week, "16")["change"]["P1"] for week in weeks] == [-1, -1]


def test_weeks_are_in_utc(archive, get):
    mail = regression(10, filed=MONDAY).mails[0]
    archive.add(mail.replace(b"16 Mar 2026 12:00:00 +0000", b"16 Mar 2026 01:00:00 +0200"))
    assert get("/api/digests/2026-W11")["new"] == [10]


def test_opened_and_fixed_in_one_week(archive, get):
    bug = regression(10, filed=MONDAY)
    bug.commit(TUESDAY, "r16-500", sha(500))
    bug.update(WEDNESDAY, "Fixed.", **FIXED)
    archive.add(bug)
    digest = get(W12)
    assert events(digest) == {"new": [10], "fixed": [10]}
    assert digest["branches"] == []
    text = get("/digests/2026-W12.txt")
    assert "now FIXED" in text
    assert "fixed on 16 by r16-500" in text


def test_fixed_then_reopened(archive, get):
    soon, late = regression(10), regression(11)
    for bug, when in ((soon, FRIDAY), (late, LATER)):
        bug.update(MONDAY, **FIXED)
        bug.update(when, "It is back.", status="REOPENED", resolution="")
    archive.add(soon, late)
    assert events(get(W12)) == {"fixed": [11, 10], "reopened": [10]}
    assert row(get(W12), "16")["change"]["P3"] == -1
    assert events(get("/api/digests/2026-W16")) == {"reopened": [11]}
    assert get("/digests/2026-W12.txt").count("reopened since") == 1


def test_marked_a_month_after_filing_and_only_once(archive, get):
    bug = Thread(10, "Frobbing fails")
    bug.file("2026-02-16 09:00", "It fails.")
    bug.update(MONDAY, summary=marked("16"))
    bug.update("2026-03-24 09:00", summary="Frobbing fails")
    bug.update(LATER, summary=marked("15/16"))
    archive.add(bug)
    news = [get(f"/api/digests/2026-W{week}")["new"] for week in ("08", 12, 16)]
    assert news == [[], [10], []]
    assert "newly marked" in get("/digests/2026-W12")


def test_first_seen_in_mid_life(archive, get):
    talked, fixed = regression(10, filed=None, title="ICE since r16-5"), regression(11, filed=None)
    talked.update(TUESDAY, "Any news?")
    fixed.update(TUESDAY, **FIXED)
    closed = regression(12, filed=None, **FIXED)
    closed.update(TUESDAY, "Thanks.")
    unmarked = Thread(13, "Frobbing fails", status="NEW")
    unmarked.update(TUESDAY, summary=marked("16"))
    archive.add(talked, fixed, closed, unmarked)
    digest = get(W12)
    assert events(digest) == {"new": [13], "fixed": [11]}
    assert (row(digest, "16")["open"]["P3"], row(digest, "16")["change"]["P3"]) == (2, 0)
    assert digest["first_seen"] == 2
    assert get("/api/digests/2026-W11")["branches"] == []


def test_raised_and_lowered_again_is_not_raised(archive, get):
    bug = regression(10)
    bug.update(MONDAY, priority="P1")
    bug.update(TUESDAY, priority="P2")
    archive.add(bug)
    assert events(get(W12)) == {}


def test_an_archive_of_a_few_days_knows_of_no_silence(archive, get):
    bug = regression(10, filed=None, priority="P1", milestone="16.1")
    bug.update(TUESDAY, milestone="16.2")
    archive.add(bug)
    assert (get(W12)["open_p1"], get(W12)["silent"]) == ([10], [])


def busy_week():
    partly, duplicate, bisected, raised = (regression(n, "15/16") for n in range(10, 14))
    partly.commit(MONDAY, "r16-500", sha(500))
    partly.update(TUESDAY, summary=marked("15"))
    duplicate.mark_duplicate(TUESDAY, raised)
    bisected.update(WEDNESDAY, "Started with r15-77.")
    raised.update(THURSDAY, priority="P1", assignee=ADA)
    ranged = regression(14, filed=MONDAY)
    ranged.update(TUESDAY, "It started between r16-100 and r16-200.")
    plain = Thread(15, "No regression at all")
    plain.file(MONDAY, "Started with r16-3.")
    plain.update(FRIDAY, **FIXED)
    return [
        bookends(),
        partly,
        duplicate,
        bisected,
        raised,
        ranged,
        plain,
        regression(16, filed=FRIDAY),
    ]


def test_each_kind_of_event(archive, get):
    archive.add(*busy_week())
    assert events(get(W12)) == {
        "new": [16, 14],
        "partly_fixed": [10],
        "closed": [11],
        "bisected": [12],
        "raised": [13],
    }
    text = get("/digests/2026-W12.txt")
    for words in (
        "fixed on 16 by r16-500; open on 15",
        "c++; DUPLICATE",
        "caused by r15-77",
        "between r16-100 and r16-200",
        "not yet bisected",
        "c++, @ada",
    ):
        assert words in text


def test_later_mail_in_any_order_changes_no_old_week(archive, get):
    bugs = busy_week()
    mails = [mail for bug in bugs for mail in bug.mails]
    random.Random(1).shuffle(mails)
    archive.add(*mails[::2])
    archive.add(*mails[1::2])
    before = get(W12), get("/digests/2026-W12.txt")
    for bug in bugs[1:]:
        bug.commit(
            LATER, "r16-900", sha(900), subject="Revert", body=f"This reverts commit {sha(500)}."
        )
        bug.update(LATER, summary=marked("12", "Other since r12-1"), component="c", **FIXED)
    archive.add(*bugs)
    assert (get(W12), get("/digests/2026-W12.txt")) == before


def test_order_is_by_priority_and_kind_with_one_commits_bugs_together(archive, get):
    fields = {
        10: {"keywords": "missed-optimization"},
        11: {"keywords": "rejects-valid"},
        12: {"title": "ICE in frob"},
        13: {"keywords": "wrong-code"},
        14: {"priority": "P1", "title": "Slow since r16-7"},
        15: {"priority": "P4", "title": "Big since r16-7"},
    }
    archive.add(*(regression(n, filed=MONDAY, **more) for n, more in fields.items()))
    assert get(W12)["new"] == [14, 15, 13, 12, 11, 10]
    assert "caused by r16-7, like 15" in get("/digests/2026-W12.txt")


def test_silence_ends_with_a_comment_but_not_with_another_bugs_news(archive, get):
    silent, talked, notified = (regression(n, priority="P1") for n in (10, 11, 12))
    talked.update("2026-03-09 00:01", "Testing a patch.")
    silent.update("2026-03-08 23:59", "Mine.")
    notified.notify_dependency(MONDAY, talked)
    archive.add(bookends(), silent, talked, notified)
    assert get(W12)["silent"] == [12, 10]
    assert "silent since 2026-03-08" in get("/digests/2026-W12")


@pytest.mark.parametrize(
    ("query", "new", "fixed"),
    [
        ("component:c++", [10], [12]),
        ("component:c", [11], []),
        ("-component:c++", [11], []),
        ("regression:15", [11], []),
        ("priority:P1", [], []),
        ("is:open", [11, 10], [12]),
        ("is:closed", [], [12]),
        ("has:culprit", [], []),
        ("assignee:ada", [11], []),
        ("keyword:wrong-code", [11], []),
        ("zanzibar", [10], []),
        ("zanzibar component:c", [], []),
        ("zanzibar OR regression:15", [11, 10], []),
    ],
)
def test_narrowing_takes_state_as_it_stood_and_words_as_they_are(archive, get, query, new, fixed):
    moved = regression(10, filed=MONDAY)
    moved.update(LATER, "Zanzibar. Started with r16-5.", component="c", priority="P1")
    other = regression(11, "15/16", MONDAY, component="c", assignee=ADA, keywords="wrong-code")
    other.update(LATER, assignee="", keywords="")
    done = regression(12)
    done.update(FRIDAY, **FIXED)
    archive.add(moved, other, done)
    digest = get(W12, q=query)
    assert (digest["new"], digest["fixed"]) == (new, fixed)


def test_coverage_and_quiet_weeks_are_told(archive, get):
    bug = regression(10, filed=WEDNESDAY)
    bug.update("2026-03-25 09:00", "Still there.")
    bug.update(LATER, "Any news?")
    archive.add(bug)
    for week, coverage, words in (
        (11, "none", "no mail of this week"),
        (12, "partial", "only in part: its mail begins on Wednesday"),
        (13, "full", "A quiet week"),
        (14, "none", "with a gap here"),
        (16, "partial", "only in part: its mail ends on Tuesday"),
    ):
        assert get(f"/api/digests/2026-W{week}")["coverage"] == coverage
        assert words in get(f"/digests/2026-W{week}")
    assert "quiet" not in get("/digests/2026-W11")
    assert "<h1>GCC regressions, 2026-W16</h1>" in get("/digests/")


def test_stray_markers_do_not_push_a_busy_branch_out_of_the_table(archive, get):
    strays = [regression(branch, str(branch)) for branch in range(20, 27)]
    archive.add(*strays, regression(10, filed=MONDAY))
    text = get("/digests/2026-W12.txt")
    assert "GCC 16" in text
    assert "covers 2 more of the branches" in text
    assert len(get(W12)["branches"]) == 9


def test_trackers_are_kept_apart(archive, get):
    other = regression(11, filed=MONDAY, url="https://bugs.example.org/")
    archive.add(regression(10, filed=MONDAY), other)
    assert get(W12)["new"] == [10]
    assert get(W12, tracker="bugs.example.org")["new"] == [11]
    page = get("/digests/2026-W12", tracker="bugs.example.org")
    assert "/bugs/bugs.example.org/11" in page
    assert "/digests/2026-W12/new?tracker=bugs.example.org" in page


def test_undated_mail_has_its_own_digest(archive, get):
    blamed, other = regression(10, "15/16", title="ICE since r15-7"), regression(11, component="c")
    plain = Thread(12, "A typo")
    plain.file(EARLIER, "See the index.")
    archive.add(*(as_extract(bug.mails[0]) for bug in (blamed, other, plain)))
    digest = get("/api/digests/")
    assert digest["by_branch"] == {"16": [11, 10], "15": [10]}
    assert digest["by_component"] == {"c": [11], "c++": [10]}
    assert digest["by_culprit"] == {"r15-7": [10], "none": [11]}
    assert [ingest["added"] for ingest in digest["ingests"]] == [[11, 10]]
    page = get("/digests/")
    assert "there are no weekly digests" in page
    assert "Added by ingests in" in page
    assert page.count("no culprit seen") == 2
    assert "not yet bisected" not in page
    assert 'name="week"' not in page
    assert "2 regressions among the 3 bugs" in page
    assert "1 bug." in get("/digests/undated/bugs", culprit="r15-7")
    assert get("/api/digests/undated", q="component:c")["regressions"] == [11]

    archive.add(regression(13, filed=MONDAY))
    assert get(W12)["new"] == [13]
    assert 'href="/digests/undated"' in get("/digests/")
