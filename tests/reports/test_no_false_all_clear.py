"""A report never says that all is well where it only lacks the mail, or was asked with a typo."""

import json
from datetime import UTC, datetime, timedelta

import pytest
from django.core.management import CommandError

from bugarchive.archive.models import DirtyBug
from bugarchive.reports.mailing import sending
from bugarchive.reports.models import Delivery, Subscription
from tests.reports.bugs import EARLIER, FIXED, FRIDAY, MONDAY, TUESDAY, bookends, regression, run
from tests.support.bugzilla import BO, Person, Thread, write_mbox
from tests.support.postbox import SENDER, text_of

SEND = ("digest", "--send", "--week", "2026-W12")


def test_a_week_with_no_mail_waits_and_one_sent_in_part_is_sent_again(archive, postbox):
    archive.add(regression(10))
    run("subscribe", "ada@example.org")
    assert "2026-W12 waits" in (said := run(*SEND)) and "no mail of this week" in said
    assert "owed 2026-W12: The archive has no mail" in run("subscriptions")
    assert postbox.mails == []
    archive.add(regression(11, filed=MONDAY))
    assert "1 sent" in run("digest", "--send")
    assert "0 sent, 1 already sent" in run(*SEND)
    archive.add(regression(12, filed=FRIDAY), regression(13, filed="2026-03-23 01:00"))
    assert "1 sent" in run("digest", "--send")
    assert "0 sent, 1 already sent" in run(*SEND)
    part, whole = postbox.mails
    assert "only in part" in text_of(part) and "only in part" not in text_of(whole)
    assert "2 new" in text_of(whole) and part["Message-ID"] != whole["Message-ID"]


def test_a_week_that_has_not_begun_is_refused(archive, postbox):
    run("subscribe", "ada@example.org")
    with pytest.raises(CommandError, match="2099-W01 has not begun"):
        run("digest", "--send", "--week", "2099-W01")
    assert not Delivery.objects.exists()


def test_a_gap_or_a_wrong_date_is_no_quiet_week(archive, get):
    plain = Thread(2, "A typo")
    plain.file(EARLIER, "Here.")
    plain.update("2026-02-18 09:00", "And here.")
    plain.update(MONDAY, "There.")
    archive.add(plain, regression(3, filed="2099-01-01 00:00"))
    for week, coverage in (("W08", "full"), ("W10", "none"), ("W12", "partial")):
        digest = get(f"/api/digests/2026-{week}")
        assert (digest["coverage"], digest["quiet"]) == (coverage, coverage != "none")
        assert ("A quiet week" in get(f"/digests/2026-{week}")) == (coverage == "full")


def test_days_that_are_missing_from_a_busy_week_are_told(archive, get):
    busy, monday = regression(10), datetime(2026, 3, 16, tzinfo=UTC)
    for hour in (*range(30), *range(140, 170)):
        busy.update(monday + timedelta(hours=hour), f"Try number {hour}.")
    archive.add(busy)
    assert "pauses from Tuesday 2026-03-17" in get("/api/digests/2026-W12")["warnings"][0]


@pytest.mark.parametrize(
    ("hours", "told"),
    [
        ([*range(-40, 20), *range(170, 200)], "pauses from Monday 2026-03-16 at 19:00 to Monday"),
        ([*range(-40, 20), 900], "pauses from Monday 2026-03-16 at 19:00."),
        ([-900, *range(150, 200)], "pauses until Sunday 2026-03-22 at 06:00."),
    ],
)
def test_a_gap_across_the_edge_of_a_week_is_told(archive, get, hours, told):
    monday = datetime(2026, 3, 16, tzinfo=UTC)
    busy = regression(10, filed="2026-01-05 09:00")
    for hour in hours:
        busy.update(monday + timedelta(hours=hour), f"Try number {hour}.")
    archive.add(busy)
    digest = get("/api/digests/2026-W12")
    assert digest["coverage"] == "partial" and told in digest["warnings"][0]


@pytest.mark.parametrize(
    ("name", "value", "nearest"),
    [
        ("q", "component:cpp", "c++"),
        ("q", "is:open component:c++,frotran", "fortran"),
        ("q", "-keyword:wrongcode", "wrong-code"),
        ("q", "compnent:fortran", "component:"),
        ("q", "regression:61", "16"),
        ("q", "assignee:adda@example.org", "ada at example dot org"),
        ("q", "tracker:gcc.gun.org", "gcc.gnu.org"),
        ("tracker", "gcc.gun.org", "gcc.gnu.org"),
    ],
)
def test_a_mistyped_value_is_refused_with_the_nearest(archive, get, name, value, nearest):
    archive.add(regression(10, filed=MONDAY))
    assert nearest in get("/api/digests/2026-W12", 400, **{name: value})["error"]
    for path in ("/digests/", "/digests/feed.atom", "/digests/2026-W12/new", "/subscribe"):
        assert nearest in get(path, 400, **{name: value})
    option = f"--{'query' if name == 'q' else name}={value}"
    for command in (["digest"], ["subscribe", "ada@example.org"]):
        with pytest.raises(CommandError) as refusal:
            run(*command, option)
        assert nearest in str(refusal.value) and refusal.value.returncode == 1


def test_values_that_only_gcc_or_only_the_past_has_are_taken(archive, get):
    moved = regression(10, component="frobber")
    moved.update(MONDAY, component="c++")
    archive.add(moved, bookends())
    for query in ("component:rust", "component:frobber", "regression:4.9", "assignee:bo"):
        assert get("/api/digests/2026-W12", q=query)["warnings"] == []
    page = get("/digests/2026-W12", q="id:10,77")
    assert "No bug in the archive has id:77" in page and "A quiet week" not in page


def test_a_word_that_no_bug_has_makes_no_quiet_week(archive, get):
    archive.add(regression(10), bookends())
    [warning] = get("/api/digests/2026-W12", q="regression vectorizr -is:closed")["warnings"]
    assert warning == 'No bug in the archive has "vectorizr", so nothing is known of that.'
    assert "A quiet week" not in get("/digests/2026-W12", q="summary:vectorizr")


def test_a_refusal_is_one_sentence_with_the_term_as_typed(archive, get):
    assert "is:opn is not known. The choices are open, closed, regression.<" in get(
        "/digests/2026-W12", 400, q="is:opn"
    )


def test_a_stored_typo_is_still_mailed_and_says_so(archive, postbox):
    archive.add(regression(10, filed=MONDAY), bookends())
    Subscription.objects.create(address="ada@example.org", query="component:cpp")
    run(*SEND)
    text = text_of(postbox.mails[0])
    assert "Try c++" in text and "A quiet week" not in text


def test_nothing_is_mailed_half_way_through_an_ingest(archive, postbox, monkeypatch, get):
    archive.add(regression(10, filed=MONDAY), bookends())
    run("subscribe", "ada@example.org")
    DirtyBug.objects.create(key=10, stamp=1)
    monkeypatch.setattr(sending, "SECONDS_FOR_AN_INGEST", 0)
    assert "An ingest has not finished" in run(*SEND) and not postbox.mails
    assert "an ingest has not finished" in get("/digests/2026-W12")
    archive.add()
    assert "1 sent" in run(*SEND)


INGEST_WHILE_WRITING = """
import subprocess
from django.core.management import call_command
from bugarchive.reports.mailing import sending
write = sending.letter_of
sending.letter_of = lambda digest: subprocess.run({command!r}, check=True) and write(digest)
call_command(*{send!r})
"""


def test_an_ingest_during_a_mailing_takes_no_p1_out_of_it(
    installation, postbox, settings, tmp_path
):
    installation.env |= {"EMAIL_URL": settings.EMAIL_URL, "BUGARCHIVE_FROM": SENDER}
    blocker = regression(4242, priority="P1")
    mails = blocker.mails + regression(11, priority="P1").mails + bookends().mails
    installation.run("ingest", write_mbox(tmp_path / "first.mbox", mails))
    installation.run("subscribe", "ada@example.org")
    later = write_mbox(tmp_path / "later.mbox", [blocker.update("2026-05-01 09:00", "Ping.")])
    script = INGEST_WHILE_WRITING.format(command=installation.command("ingest", later), send=SEND)
    installation.run("shell", "--no-imports", "-c", script)
    assert "4242 P1" in text_of(postbox.mails[0])


def test_an_unknown_address_is_not_somebody_who_owes_nothing(archive, get):
    bug = regression(10)
    bug.update(MONDAY, "Confirmed.", BO)
    bug.update(TUESDAY, who=Person("", "nameless@example.org"), priority="P2")
    archive.add(bug)
    for address in (BO.address, "nameless@example.org"):
        assert get(f"/api/people/{address}")["blamed"] == []
    for typed in ("bo", "tern", "bo@example.com", "boo@dev.example.org"):
        assert "is not known here: it may mean bo at" in get(f"/api/people/{typed}", 404)["error"]
        assert ">Bo Tern</a>" in get(f"/people/{typed}", 404)
    assert "may mean" not in get("/people/zed@example.org", 404)


def test_a_line_says_what_happened_next_in_the_same_week(archive, get):
    undone, unmarked = regression(10), Thread(11, "Frobbing fails", status="NEW")
    undone.update(MONDAY, **FIXED)
    undone.update(TUESDAY, resolution="INVALID")
    unmarked.file(EARLIER, "It fails.")
    unmarked.update(MONDAY, summary="[16 Regression] Frobbing fails")
    unmarked.update(TUESDAY, summary="Frobbing fails")
    archive.add(undone, unmarked)
    digest = get("/api/digests/2026-W12")
    assert (digest["fixed"], digest["new"]) == ([10], [11])
    text = get("/digests/2026-W12.txt")
    assert "now INVALID" in text and "marker removed since" in " ".join(text.split())


def test_an_archive_that_begins_in_mid_history_keeps_the_unknown_apart(archive, get):
    old = regression(10)
    old.update("2026-02-03 09:00", "Started with r16-100.")
    met_late = old.update(FRIDAY, "Ping.")
    archive.add(met_late, regression(11, filed=MONDAY))
    for name, numbers in (("no-culprit", [11]), ("culprit-unknown", [10])):
        assert [each["id"] for each in get(f"/api/triage/{name}")["results"]] == numbers
    history = get("/api/releases/16")["history"]
    assert [sample["not_yet_seen"] for sample in history] == [1, 1, 1, 1, 0]
    for sample in history:
        page = get("/api/releases/16", date=sample["date"][:10])
        assert (sample["open"]["P3"], sample["not_yet_seen"]) == (
            page["open"]["P3"],
            page["not_yet_seen"],
        )


def test_a_route_applies_its_pages_filters_and_names_any_other(archive, get):
    archive.add(regression(10, filed=MONDAY, priority="P1"), regression(11, component="fortran"))
    assert get("/api/digests/", week="2026-W12")["new"] == [10]
    assert get("/api/releases/16", component="fortran")["ids"]["open"] == [11]
    assert get("/api/releases/16", priority="P1")["ids"]["open"] == [10]
    assert get("/api/releases/", branch="16", priority="P1")["ids"] == [10]
    assert get("/api/triage/p3", page=2)["results"] == []
    assert "fortran" in get("/api/releases/16", 400, component="frotran")["error"]
    for path in (
        "digests/2026-W12",
        "releases/",
        "releases/16",
        "triage/",
        "triage/p3",
        "people/ada@example.org",
    ):
        assert get(f"/api/{path}", tracker="gcc.gnu.org", colour="red")["ignored"] == ["colour"]


def test_release_and_triage_print_what_the_api_says(archive, get):
    archive.add(regression(10, filed=MONDAY, priority="P1"), regression(11, component="fortran"))
    for arguments, path in (
        (["release"], "releases/"),
        (["release", "16", "--date=2026-03-01"], "releases/16?date=2026-03-01"),
        (["release", "16", "--component=fortran"], "releases/16?component=fortran"),
        (["triage"], "triage/"),
        (["triage", "no-culprit", "--limit=1"], "triage/no-culprit?limit=1"),
    ):
        assert json.loads(run(*arguments, "--json")) == get(f"/api/{path}")
    assert get("/api/releases/16")["status_report"] in run("release", "16")
    assert "Open P1:\n      10  [16 Regression]" in run("release", "16")
    assert "GCC 16" in run("release") and "2  no-culprit" in run("triage")
    assert "And 1 more: go on with --offset 1" in run("triage", "no-culprit", "--limit=1")
    for arguments in (["release", "soon"], ["release", "--priority=P1"], ["triage", "p9"]):
        with pytest.raises(CommandError):
            run(*arguments)


def test_a_month_has_its_digest_and_its_own_readers(archive, postbox, get):
    archive.add(regression(10, filed=MONDAY), regression(11, filed="2026-03-31 23:00"), bookends())
    month = get("/api/digests/2026-03")
    assert (month["period"], month["new"], month["coverage"]) == ("month", [11, 10], "full")
    assert "2026-03" in get("/digests/feed.atom", every="month")
    run("subscribe", "ada@example.org", "--monthly")
    run("subscribe", "bo@example.org")
    run("subscribe", "cy@example.org", "--skip-quiet")
    for name in ("2026-03", "2026-W11", "2026-W12"):
        run("digest", "--send", "--week", name)
    assert [(mail["To"][:2], mail["Subject"][-3:]) for mail in postbox.mails] == [
        *(("ad", "-03"), ("bo", "W11"), ("bo", "W12"), ("cy", "W12"))
    ]


def test_a_mistyped_tracker_does_not_make_a_failure_unknown(archive, client, tmp_path):
    archive.add(regression(10))
    text = "a.c:1:1: internal compiler error: in frob, at frob.cc:1"
    for name in ("a.log", "b.log"):
        (tmp_path / name).write_text(text)
    for command in (
        ["match", tmp_path],
        ["match", tmp_path / "a.log"],
        ["similar", tmp_path / "a.log"],
    ):
        with pytest.raises(CommandError, match=r"try gcc\.gnu\.org"):
            run(*map(str, command), "--tracker", "gcc.gun.org")
    for path, field in (("/match", "log"), ("/similar", "draft")):
        for prefix in ("", "/api"):
            body = (text, "text/plain") if prefix else ({field: text},)
            reply = client.post(f"{prefix}{path}?tracker=gcc.gun.org", *body)
            assert reply.status_code == 400 and "try gcc.gnu.org" in reply.text
