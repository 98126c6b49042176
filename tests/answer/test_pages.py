"""The answer where people ask: a bug's page, lists, a comparison, reports and commands."""

import csv
import io
import json

import pytest
from bs4 import BeautifulSoup
from django.core.management import call_command

from bugarchive.archive.models import Archive, StoredTestimony
from bugarchive.search.index.folders import Generation
from tests.answer.stories import sha, thread_of, told


@pytest.fixture
def stories(archive):
    archive.add(
        *told(700001, 700009, 700013, 700021, 700022, 700023, 700024, 700025, 700026, 700027)
    )
    return archive


def page(client, path, status=200):
    response = client.get(path)
    assert response.status_code == status
    return BeautifulSoup(response.text, "lxml")


def words(element):
    return " ".join(element.get_text().split())


def printed(*arguments):
    call_command(*arguments, stdout=(out := io.StringIO()))
    return out.getvalue()


def found(client, query):
    return sorted(bug["id"] for bug in client.get("/api/search", {"q": query}).json()["results"])


def test_my_gcc_is_set_once_and_answers_on_each_bugs_page(stories, client):
    assert not page(client, "/bugs/700027").select(".your-gcc")
    response = client.post("/my-gcc", {"gcc": "gcc (GCC) 14.1.0", "next": "/bugs/700027?x=1"})
    assert response.url == "/bugs/700027?x=1"
    answer = page(client, "/bugs/700027").select_one(".your-gcc")
    assert words(answer.h2) == "GCC 14.1 has this bug"
    assert answer.pre.text == f"git cherry-pick -x {sha('r14-10297')} {sha('r14-10677')}"
    assert "/bugs/700027#c5" in [link["href"] for link in answer.select(".because a")]
    assert "does not have" in words(page(client, "/bugs/700027?gcc=14.3").select_one(".your-gcc"))
    client.post("/my-gcc", {"gcc": ""})
    assert not page(client, "/bugs/700027").select(".your-gcc")


def test_my_gcc_refuses_nonsense_and_leads_to_no_other_site(db, client):
    assert client.post("/my-gcc", {"gcc": "latest"}).status_code == 400
    assert client.post("/my-gcc", {"gcc": "13", "next": "//example.org/"}).url == "/"
    foreign = client.post("/my-gcc", {"gcc": "14"}, headers={"Sec-Fetch-Site": "cross-site"})
    assert (foreign.status_code, client.cookies["gcc"].value) == (400, "13")


def test_a_version_in_the_log_beats_my_gcc(archive, client):
    client.post("/my-gcc", {"gcc": "14.1"})
    log = "gcc version 13.2.1 20231011 (GCC)\na.c:1:1: internal compiler error: in f, at a.cc:1"
    assert "For GCC 13.2.1 20231011, as the log" in client.get("/match", {"log": log}).text


def test_lists_mark_the_bugs_that_my_gcc_has(stories, client):
    client.post("/my-gcc", {"gcc": "13.3"})
    for path in ("/search", "/components/c++"):
        rows = [
            row for row in page(client, path).select("[data-result]") if "in your 13.3" in row.text
        ]
        assert (
            sorted(int(row.a.text) for row in rows)
            == found(client, "affects:13.3")
            == [700013, 700025]
        )


def test_a_pick_that_caused_a_bug_is_warned_of_with_that_bugs_fix(stories, client):
    assert "No commit is known" in words(page(client, "/bugs/700022?gcc=14.2").select_one(".picks"))
    [caused] = told(700023)
    caused.commit("2024-09-16", "r15-3600", sha("r15-3600"))
    caused.update("2024-09-17", status="RESOLVED", resolution="FIXED")
    stories.add(caused)
    warning = words(page(client, "/bugs/700022?gcc=14.2").select_one(".picks .warning"))
    assert "r15-3322 is blamed for bug 700023" in warning and "its fix too: r15-3600" in warning
    assert "pick r15-3600 too" in printed("show", "700022", "--gcc", "14.2")


def test_a_reopened_bug_is_fixed_by_nothing_anywhere(stories, client):
    assert "Fixed by" not in words(page(client, "/bugs/700009").select_one(".answers"))
    assert client.get("/api/revisions/r14-7209").json()["fixed"] == []
    assert 700009 not in found(client, "has:fix")
    assert 700009 not in [b["id"] for b in client.get("/api/triage/committed").json()["results"]]
    assert "by r14-7209" not in client.get("/digests/2024-W33.txt").text
    # In its own week, that was the fix.
    assert "by r14-7209" in client.get("/digests/2024-W03.txt").text


def test_the_digest_names_each_branchs_own_commit(stories, client):
    text = " ".join(client.get("/digests/2023-W32.txt").text.split())
    assert "fixed on 13 by r13-7701, on 14 by r14-3001" in text


def test_a_fix_that_is_only_named_is_owed_by_its_author(stories, client):
    story = "2023-08-01 file Summary=[12/13/14 Regression] ICE\n2023-10-02 say Fixed by r14-3824."
    stories.add(thread_of(9, story))
    [owed] = [b for b in client.get("/api/triage/backports").json()["results"] if b["id"] == 9]
    assert owed["unfixed"] == ["12"]
    assert page(client, "/people/ada@example.org").select_one("a[href='/bugs/9']")


def test_search_by_release(each_engine, stories, client):
    assert found(client, "fixed-in:13.3") == [700001, 700024, 700026]
    assert found(client, "fixed-in:15 -fixed-in:14") == [700021, 700022]
    assert found(client, "known-to-fail:14.2.0") == found(client, "known-to-fail:14") == [700009]
    assert found(client, "known-to-work:14") == []
    assert found(client, "affects:13.2,13.3 -affects:13.2") == [700025]
    assert "not a version" in client.get("/api/search?q=affects:new").json()["error"]


def test_a_release_against_the_one_before(stories, client):
    release = client.get("/api/releases/13.3").json()
    assert (release["release"], release["date"], release["from"]) == ("13.3", "2024-05-21", "13.2")
    assert (release["fixed"], release["broke"]) == ([700024, 700001], [700025])
    assert client.get("/api/releases/14.1.0").json()["from"] == "13.2"
    assert "open" in client.get("/api/releases/14").json()
    assert client.get("/api/releases/12.9").status_code == 404
    shown = page(client, "/releases/13.3")
    assert [row.a.text for row in shown.select("#broke [data-result]")] == ["700025"]
    assert "10 bugs, from 2023-08-01" in shown.text


def test_a_comparison_is_the_same_in_every_form(stories, client):
    story = "2023-08-01 file Summary=[13 Regression] =wrong; Version=13.2.0"
    story += "; Keywords=wrong-code; Target=x86_64-*-*\n"
    stories.add(
        thread_of(
            9, story + "2023-09-04 set Status=RESOLVED; Resolution=FIXED -- Fixed for 13.3 and 14."
        )
    )
    compared = client.get("/api/compare?from=13.2&to=14.2").json()
    assert compared["fixed"] == [9, 700024, 700013, 700001]
    assert compared["broke"] == [700027, 700025, 700022, 700009]
    assert json.loads(printed("compare", "13.2", "14.2", "--json")) == compared
    sheet = client.get("/compare.csv?from=13.2&to=14.2").text
    assert [
        int(r["id"]) for r in csv.DictReader(io.StringIO(sheet)) if r["change"] == "fixed"
    ] == compared["fixed"]
    assert "Gone in 14.2: 4" in printed("compare", "13.2", "14.2")
    assert client.get("/api/compare?from=14.2&to=13.2").json()["fixed"] == compared["broke"]
    by_target = page(client, "/compare?from=13.2&to=14.2").find("a", string="x86")["href"]
    assert [row.a.text for row in page(client, by_target).select("[data-result]")] == ["9"]
    assert "no version of GCC" in page(client, "/compare?from=13.2&to=new", 400).text
    assert client.get("/api/compare?from=13.2").status_code == 400


def test_a_long_comparison_is_paged_with_the_gravest_first(each_engine, archive, client):
    def gone(number, more=""):
        story = f"2023-08-01 file Summary=[13 Regression] Frobs; Version=13.2.0{more}\n"
        closing = "2023-09-04 set Status=RESOLVED; Resolution=FIXED -- Fixed for 13.3 and 14."
        return thread_of(number, story + closing)

    copy = gone(200)
    copy.mark_duplicate("2023-09-05 09:00", first := gone(1, "; Keywords=wrong-code"))
    archive.add(first, gone(2, "; Priority=P1; Target=aarch64"), *map(gone, range(3, 104)), copy)
    expected = [1, 2, *range(103, 2, -1)]
    assert client.get("/api/compare?from=13.2&to=14.2").json()["fixed"] == expected

    def numbers(shown):
        return [int(row.a.text) for row in shown.select("[data-result]")]

    opening = page(client, "/compare?from=13.2&to=14.2")
    assert numbers(opening) == expected[:50]
    assert words(opening.find("a", string="any target").find_parent("tr")) == "any target 102 0"
    whole = page(client, opening.find("a", string="All 103")["href"])
    rest = page(client, "/compare" + whole.select_one("[rel=next]")["href"])
    assert numbers(whole) + numbers(rest) == expected
    assert "ends before" in page(client, "/compare?from=13.2&to=14.2&list=fixed&page=9").text
    assert "must be one of" in page(client, "/releases/13.3?list=all", 400).text
    assert numbers(page(client, "/releases/13.3?target=aarch64-linux-gnu")) == [2]


def test_a_narrowed_comparison_is_no_false_all_clear(stories, client):
    story = "2023-08-01 file Summary=[13 Regression] Frobs; Version=13.2.0; Target=*-*-mingw32\n"
    closing = "2023-09-04 set Status=RESOLVED; Resolution=FIXED -- Fixed for 13.3 and 14."
    stories.add(thread_of(9, story + closing))
    both = "/compare?from=13.2&to=14.2"
    for target in ("MinGW32", "other+target"):
        assert client.get(f"/api{both}&target={target}").json()["fixed"] == [9]
    assert 9 not in client.get(f"/api{both}&target=any+target").json()["fixed"]
    for typo in ("target=mingv32", "component=cpp", "q=component:cpp"):
        assert page(client, f"{both}&{typo}", 400).select_one("[role=alert]")
    form = page(client, f"{both}&component=c%2B%2B&target=mingw32").select_one("main form")
    assert [each["value"] for each in form("input")] == ["13.2", "14.2", "", "c++", "mingw32"]
    Generation.published().mark_damaged()
    for path in (both, "/releases/13.3"):
        assert client.get(path)["Retry-After"] == "5"


def test_an_archive_of_the_first_release_answers_but_lists_nothing_until_rebuilt(stories, client):
    before = client.get("/api/bugs/700025?gcc=13.3").json()["answer"]
    StoredTestimony.objects.all().delete()
    Archive.objects.update(derived_version=1)
    assert client.get("/api/bugs/700025?gcc=13.3").json()["answer"] == before
    assert client.get("/api/bugs/700026?gcc=13.3").json()["answer"]["standing"] == "has-fix"
    for path in ("/api/search?q=affects:13.3", "/api/releases/13.3"):
        assert "bugarchive rebuild" in client.get(path).json()["error"]
