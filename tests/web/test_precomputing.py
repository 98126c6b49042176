"""A precomputed bug gives the pages that its mail gives, sooner, and never older ones."""

import time

import pytest
from bs4 import BeautifulSoup

from bugarchive.archive.ingest.derive import fold_dirty_bugs
from bugarchive.archive.ingest.forget import forget
from bugarchive.archive.ingest.run import Ingest
from bugarchive.archive.models import Archive, Message, PrecomputedBug, StoredTestimony
from bugarchive.archive.storage import precomputed
from bugarchive.sources.items import RawMessage
from bugarchive.web.comments.stencils import Stencil
from bugarchive.web.precomputing import Precomputer, precompute_all
from tests.support.bugzilla import Thread, write_mbox
from tests.support.installation import fetch, wait_until
from tests.support.lives import CRASH, FIX_HASH, family, regression

TEXT = "The wombat allocator leaks a Burrow with -fdig-deep:\n\nint dig (int *p) { return *p; }"


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return now


def reloaded(client, path):
    response = client.get(path, headers={"cache-control": "no-cache"})
    assert response.status_code == 200
    return response.text


def comment_link(client, number, address):
    page = BeautifulSoup(reloaded(client, f"/bugs/{number}"), "lxml")
    return page.select_one(f".thread a[href*='{address}']")


def lookalikes():
    bugs = [Thread(number, "Wombat allocator leaks with -fdig-deep") for number in (1, 2)]
    for bug in bugs:
        bug.file("2026-03-02", TEXT)
    return bugs


def every_answer(client):
    paths = [
        f"{route}{query}"
        for number in (1, 2, 100, 101, 102, 103)
        for route in (f"/bugs/{number}", f"/api/bugs/{number}", f"/api/bugs/{number}/similar")
        for query in ("", "?gcc=13.2", "?gcc=14.1")
    ]
    answers = {path: reloaded(client, path) for path in paths}
    return answers | {"match": client.post("/api/match?gcc=13.2", CRASH, "text/plain").text}


def test_precomputing_changes_no_answer(archive, client):
    archive.add(*family(), *lookalikes())
    before, counter = every_answer(client), Archive.current().counter
    assert "Burrow" in before["/api/bugs/1/similar"] and "r13-8000" in before["match"]
    assert (precompute_all(), precompute_all()) == (6, 0)
    assert every_answer(client) == before
    assert Archive.current().counter == counter


def test_only_this_codes_parts_are_used(archive, client):
    archive.add(regression())
    precompute_all()
    PrecomputedBug.objects.update(history=precomputed.pack_part(Stencil("made earlier", [])))
    assert "made earlier" in reloaded(client, "/bugs/100")
    PrecomputedBug.objects.update(edition=7)
    assert "made earlier" not in reloaded(client, "/bugs/100")
    assert precompute_all() == 1


def test_any_template_is_part_of_the_edition(settings, tmp_path):
    settings.TEMPLATE_DIR, editions = tmp_path, set()
    for text in ("one", "other"):
        (tmp_path / "page.html").write_text(text)
        editions.add(precomputed.edition.__wrapped__())
    assert len(editions) == 2


def test_what_other_bugs_and_the_clock_change_is_filled_in_afresh(archive, client, clock):
    bug, other = Thread(1, "Melts"), regression()
    bug.file("2026-03-01", "Like PR100. Try r14-900.")
    bug.notify_dependency("2026-03-02", other)
    archive.add(bug)
    precompute_all()
    assert comment_link(client, 1, "100")["title"] == "Not in this archive"
    archive.add(other)
    assert PrecomputedBug.objects.filter(bug=1).exists()
    assert comment_link(client, 1, "/bugs/100")["title"].startswith("ASSIGNED: [12 Regression]")
    assert comment_link(client, 1, "r14-900")["title"] == "vrp: Clamp shifts [PR100]"
    assert "not in this archive" not in reloaded(client, "/bugs/1").lower()
    clock[0] = 1_772_323_200 + 40 * 31_557_600
    assert "40 years ago" in reloaded(client, "/bugs/1").partition('id="c0"')[2]


def test_new_mail_on_the_bug_its_original_or_its_fix_is_seen_at_once(archive, client):
    original, *others = family()
    archive.add(original, *others)
    reverting = Thread(104, "Revert it")
    reverting.file("2026-03-20", "It is wrong.")
    reverting.commit(
        "2026-03-21", "r14-990", "e" * 40, subject='Revert "vrp: Clamp shifts [PR100]"',
        body=f"This reverts commit {FIX_HASH}.",
    )  # fmt: skip
    for mail in (original.commit("2026-03-15", "r12-9000", "d" * 40, "releases/gcc-12"), reverting):
        precompute_all()
        before = [reloaded(client, f"/api/bugs/{number}") for number in (100, 103)]
        archive.add(mail)
        after = [reloaded(client, f"/api/bugs/{number}") for number in (100, 103)]
        PrecomputedBug.objects.all().delete()
        assert after == [reloaded(client, f"/api/bugs/{number}") for number in (100, 103)]
        assert before[0] != after[0] and before[1] != after[1]


def test_a_bug_that_waits_to_be_placed_is_passed_over(archive, client):
    archive.add(regression())
    precompute_all()
    PrecomputedBug.objects.update(assessment=b"not to be opened")
    StoredTestimony.objects.update(placed=None)
    assert "fixed in 14.1" in reloaded(client, "/bugs/100")


def test_mail_cannot_forge_a_blank(archive, client):
    bug = Thread(1, "Melts <?0>")
    bug.file("2026-03-01", "See PR7 and <?0>, or <?99>.\n\nint a<?1>;\n")
    archive.add(bug, bug.update("2026-03-02", summary="Boils <?77>"))
    precompute_all()
    shown = BeautifulSoup(reloaded(client, "/bugs/1"), "lxml").select_one(".thread").text
    assert all(each in shown for each in ("and <?0>, or <?99>.", "a<?1>;", "Boils <?77>"))


def test_later_pages_of_a_long_thread_are_their_own(archive, client, monkeypatch):
    monkeypatch.setattr("bugarchive.web.pages.history.ENTRIES_A_PAGE", 5)
    archive.add(regression())
    pages = [reloaded(client, f"/bugs/100?page={number}") for number in (1, 2)]
    precompute_all()
    assert [reloaded(client, f"/bugs/100?page={number}") for number in (1, 2)] == pages


def test_nothing_of_forgotten_mail_stays_or_is_stored_late(archive):
    archive.add(*lookalikes())
    precompute_all()
    counter = Archive.current().counter
    forget([Message.objects.get(bug_key=1).content_hash], lambda *_: None)
    fold_dirty_bugs()
    assert not precomputed.store_parts([precomputed.PackedParts(1, 0, b"", b"", b"")], counter)
    assert list(PrecomputedBug.objects.values_list("bug", flat=True)) == [2]


def test_the_servers_helper_waits_for_an_ingest_and_then_follows_it(archive):
    archive.add(regression())
    run, precomputer = Ingest(), Precomputer()
    run.store([RawMessage(lookalikes()[0].mails[0])])
    assert not precomputer.step()
    run.finish()
    assert (precomputer.step(), precomputer.step()) == (True, False)
    assert PrecomputedBug.objects.count() == 2


def test_the_command_and_the_server_both_precompute(installation, tmp_path):
    mails = [mail for bug in family() for mail in bug.mails]
    installation.run("ingest", write_mbox(tmp_path / "mail", mails))
    assert installation.run("precompute").stdout == "4 bugs precomputed\n"
    installation.run("ingest", "-", input=lookalikes()[0].mails[0].decode())
    site = installation.serve()
    count = "print(PrecomputedBug.objects.count())"
    wait_until(lambda: installation.run("shell", "-v0", "-c", count).stdout == "5\n")
    assert "wombat allocator" in fetch(f"{site}/bugs/1")[1]
