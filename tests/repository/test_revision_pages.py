"""Revisions, ranges and authors as users meet them, with real git as the judge."""

import json
import random
import re
from io import StringIO

import pytest
from django.core.management import call_command
from django.db import transaction

from bugarchive.archive.ingest.git_sync import forget_repository, sync_repository
from bugarchive.archive.ingest.run import ingest
from bugarchive.search.finding import matching_keys
from bugarchive.search.query import parse_query
from bugarchive.sources.content import canonical
from bugarchive.sources.items import RawMessage
from tests.support.bugzilla import BO, DI, Thread
from tests.support.snapshot import snapshot


def found(query):
    return sorted(matching_keys(parse_query(query)))


def printed(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


def filed(number, summary, description="It crashes."):
    thread = Thread(number, summary)
    thread.file("2023-06-01 10:00", description)
    return thread


def test_releases_ranges_and_authors_are_what_git_says(years, sync, archive, client):
    archive.add(*(bug.thread for bug in years.bugs))
    sync(years.repository.folder)
    repository, choose = years.repository, random.Random(1)
    for bug in choose.sample(years.bugs, 15):
        firsts = {r.partition(".")[0]: r for r in reversed(repository.releases_with(*bug.fixes))}
        reply = client.get(f"/api/revisions/{bug.fixes[0].hash}").json()
        assert reply["releases"] == list(reversed(firsts.values()))
        assert reply["commit"]["author"] == bug.fixes[0].author.name
        blamed = client.get(f"/api/bugs/{bug.thread.number}").json()["culprits"]
        culprit = bug.culprits[0]
        assert [tuple(each.values()) for each in blamed] == [
            (culprit.name, culprit.message.partition("\n")[0], culprit.author.name)
        ]
        assert found(f"author:{culprit.author.address}") == [
            each.thread.number for each in years.bugs if each.culprits[0].author == culprit.author
        ]
    commits = [commit for bug in years.bugs for commit in bug.fixes]
    ends = {commit.name: commit.hash for commit in choose.sample(commits, 12)}
    ends |= {release: f"releases/gcc-{release}.0" for release in ("9.2", "10.1", "11.3", "12.2")}
    ends |= {"master": "master", "releases/gcc-11": "releases/gcc-11"}
    for start, end in (choose.sample(sorted(ends), 2) for _ in range(40)):
        listed = set(repository.git("rev-list", f"{ends[start]}..{ends[end]}").split())
        reply = client.get(f"/api/ranges/{start}..{end}").json()
        assert reply["commits"] == len(listed)
        assert reply["caused"] == [
            bug.thread.number for bug in years.bugs if listed & {c.hash for c in bug.culprits}
        ]
        assert reply["fixed"] == [
            bug.thread.number
            for bug in years.bugs
            if listed
            & {c.hash for c in bug.fixes if c.branch not in {u.branch for u in bug.undone}}
        ]
        assert found(f"caused-by:{start}..{end}") == reply["caused"]


def test_mail_first_and_git_first_give_the_same_archive(years, sync, archive):
    threads = [bug.thread for bug in years.bugs]
    with transaction.atomic():
        archive.add(*threads)
        mail_alone = snapshot()
        sync(years.repository.folder)
        mail_first = snapshot()
        transaction.set_rollback(True)
    sync_repository(str(years.repository.folder))
    ingest([RawMessage(canonical(mail)) for thread in threads for mail in thread.mails], None)
    assert snapshot() == mail_first != mail_alone
    forget_repository()
    ingest([], None)
    assert snapshot() == mail_alone


def test_a_backports_page_shows_the_bugs_that_blame_its_original(gcc, sync, archive, client):
    backport = gcc.pick("2023-05-02", gcc.late, "13")
    archive.add(
        filed(7, f"ICE since g:{gcc.late.hash[:12]}"),
        filed(8, f"ICE since r13-3-g{backport.hash[:9]}"),
    )
    sync(gcc)
    assert client.get("/api/revisions/r13-3").json()["caused"] == found("caused-by:r13-3") == [7, 8]
    original = client.get("/api/revisions/r14-1").json()
    assert (original["caused"], original["backports_caused"]) == ([7], [8])
    assert "As a backport of" in client.get("/revisions/r13-3").text
    assert [c["bugs"] for c in client.get("/api/revisions/").json()["culprits"]] == [2, 1]


def test_mail_alone_tells_a_backports_bugs_and_a_range_within_a_series(archive, client):
    fixed = filed(6, "Slow")
    fixed.commit("2023-06-02 10:00", "r14-120", "a1" * 20, author=DI)
    fixed.commit(
        "2023-06-03 10:00", "r13-7700", "b2" * 20, "releases/gcc-13", picked_from="a1" * 20
    )
    unsure = filed(9, "ICE", "It started between r14-100 and r14-140.")
    archive.add(fixed, filed(7, "ICE since r14-120"), filed(8, "ICE since r14-100"), unsure)
    backport = client.get("/api/revisions/r13-7700").json()
    assert (backport["caused"], backport["releases"]) == ([7], None)
    assert found("author:okoro") == found("author:di") == [7]
    assert 'href="/ranges/r14-100..r14-140">40 commits' in client.get("/bugs/9").text
    reply = client.get("/api/ranges/r14-100..r14-140").json()
    assert (reply["commits"], reply["caused"], reply["fixed"]) == (40, [7], [6])
    assert "only those commits that its mail names" in client.get("/ranges/r14-100..r14-140").text
    refused = client.get("/api/ranges/13.1..13.2")
    assert refused.status_code == 404 and "sync-git" in refused.json()["error"]


def test_the_search_box_takes_a_range_and_what_git_describe_prints(gcc, sync, client):
    later = gcc.commit("2023-05-02", "Mend it", "13")
    sync(gcc)
    for typed, page in {
        "r13-1..r14-1": "/ranges/r13-1..r14-1",
        "13.1 .. master": "/ranges/13.1%20..%20master",
        "between r14-0 and r14-1.": "/ranges/between%20r14-0%20and%20r14-1",
        "releases/gcc-13.1.0..gcc-13": "/ranges/releases%2Fgcc-13.1.0..gcc-13",
        gcc.git("describe", gcc.late.hash): "/revisions/r14-1",
        gcc.git("describe", later.hash): "/revisions/r13-3",
        gcc.git(
            "describe", "--all", "--long", "--match=basepoints/*", later.hash
        ): "/revisions/r13-3",
        gcc.early.hash: "/revisions/r13-1",
    }.items():
        assert client.get("/search", {"q": typed}).url == page
        assert client.get(page).status_code == 200
    for words in ("1..5", "typename...Args", "between friends and templates"):
        assert client.get("/search", {"q": words}).status_code == 200


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("ranges/r14-1", 404, "no range"),
        ("ranges/r14-0..r14-99", 404, "no such commit"),
        ("ranges/13.1..13.9", 404, "no tag for the release 13.9"),
        ("ranges/gcc-12..master", 404, "no branch releases/gcc-12"),
        ("ranges/soon..master", 404, "neither a revision nor a release"),
        ("ranges/13.1...master", 400, "two dots"),
        ("revisions/r14-1-gabcdef123", 404, "has no commit g:abcdef123"),
    ],
)
def test_what_cannot_be_placed_is_refused_with_the_reason(gcc, sync, client, path, status, words):
    sync(gcc)
    for reply in (client.get(f"/api/{path}"), client.get(f"/{path}")):
        assert reply.status_code == status and words in reply.text


def test_an_unposted_commit_links_to_the_repository_and_stays_text(gcc, sync, archive, client):
    message = "c++: <b>mend</b> \x1b[2J\n\n\tPR c++/7007\n\tPR c++/44444\n\t* cp/pt.cc (f): Mend."
    fix = gcc.commit("2023-06-02", message, author=BO._replace(name="Bo & Co"))
    gcc.revert("2023-06-04", gcc.pick("2023-06-03", fix, "13"))
    archive.add(filed(7007, "ICE"), filed(8, f"ICE since r14-2-g{fix.hash[:9]}"))
    sync(gcc)
    assert f'href="/revisions/g:{fix.hash}"' in client.get("/bugs/7007").text
    for path in ("/bugs/8", "/revisions/r14-2", "/ranges/r14-0..master", "/revisions/"):
        page = client.get(path).text
        assert "&lt;b&gt;mend" in page and "Bo &amp; Co" in page and "<b>mend" not in page
    text = printed("revision", "r14-2")
    assert "\x1b" not in text
    assert re.search(r"First in: +no release yet\nBackports: +r13-3 \(reverted\)", text)
    assert re.search(r"Also names: +PR44444\n\nCaused \(1\):\n +8 ", text)
    assert re.search(
        r"2 commits\n\nCaused \(1\):\n +8 .*\(r14-2\)", printed("revision", "r14-0..master")
    )
    for name, route in (("r14-2", "revisions"), ("r14-0..master", "ranges")):
        reply = client.get(f"/api/{route}/{name}").json()
        assert json.loads(printed("revision", name, "--json")) == reply
    person = client.get(f"/api/people/{BO.address}").json()
    assert (person["commits"], person["bugs"]["author"]) == (3, 1)
