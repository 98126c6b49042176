import json
import re
from io import StringIO
from xml.etree import ElementTree

import pytest
from bs4 import BeautifulSoup
from django.core.cache import cache
from django.core.management import call_command

from bugarchive.reports.triage import TRIAGE_LISTS
from bugarchive.reports.weeks import Week
from bugarchive.reports.wording import document
from tests.reports.bugs import FIXED, FRIDAY, LATER, MONDAY, TUESDAY, bookends, regression, sha
from tests.support.bugzilla import ADA, Thread, as_extract

PAGES = [
    *("/digests/", "/digests/2026-W12", "/digests/undated", "/releases/", "/releases/16"),
    *("/releases/16?date=2026-03-18", "/triage/", "/people/ada@example.org"),
    *(f"/triage/{each.slug}" for each in TRIAGE_LISTS),
]
HOSTILE = "<script>alert(1)</script> [x](https://example.org) *a* eve@example.org"


def some_bugs(count=8, first=10):
    bugs = []
    for number in range(first, first + count):
        bug = regression(
            number,
            ("16", "15/16", "14/15")[number % 3],
            MONDAY if number % 2 else "2026-02-02 09:00",
            f"Frobbing fails with a summary too long for one line of text since r14-{number}",
            priority=f"P{number % 4 + 1}",
            component=("c", "c++")[number % 2],
            milestone="15.2",
            assignee=ADA,
        )
        bug.commit(TUESDAY, f"r16-{number}", sha(number))
        bug.update(TUESDAY, milestone="15.3")
        bug.update(
            FRIDAY if number % 4 == 1 else LATER, **(FIXED if number % 4 else {"target": "x"})
        )
        bugs.append(bug)
    return bugs


def printed(*arguments):
    call_command(*arguments, stdout=(out := StringIO()))
    return out.getvalue()


@pytest.mark.parametrize(
    "path",
    [
        *("/digests/2026-W12", "/digests/2026-W12?q=component:c", "/digests/undated", "/triage/"),
        *("/releases/", "/releases/?date=2026-03-18", "/releases/16?date=2026-03-18"),
    ],
)
def test_each_count_leads_to_exactly_its_bugs(archive, get, path):
    archive.add(*some_bugs(), as_extract(regression(99).mails[0]))
    links = BeautifulSoup(get(path), "lxml").select("main a:not(.bug-number)")
    counts = {link["href"]: int(link.text) for link in links if link.text.isdecimal()}
    assert len(counts) >= 3
    assert {href: get(href).count("data-result") for href in counts} == counts


@pytest.mark.parametrize("kind", ["empty", "undated", "foreign"])
def test_no_page_is_a_dead_end(archive, get, kind):
    foreign = Thread(10, "The screen flickers", url="https://bugs.example.org/", priority="medium")
    foreign.file(MONDAY, "It flickers.")
    mails = {"empty": [], "undated": [as_extract(regression(10).mails[0])], "foreign": [foreign]}
    archive.add(*mails[kind])
    # An archive with no mail knows nobody.
    pages = [path for path in PAGES if kind != "empty" or not path.startswith("/people/")]
    for path in pages:
        main = BeautifulSoup(get(path), "lxml").main
        assert main.select(".note, .empty, [data-result]"), path
        get(f"/api{path}")
    for path in {"/digests/", "/people/ada@example.org"} & {*pages}:
        assert ElementTree.fromstring(get(f"{path.rstrip('/')}/feed.atom")).tag.endswith("feed")


@pytest.mark.parametrize(
    ("path", "status", "words"),
    [
        ("/digests/2025-W53", 404, "weeks 1 to 52"),
        ("/digests/2026-W00", 404, "no week 0"),
        ("/digests/March", 400, "not a week"),
        ("/digests/0001-W01", 400, "not a week"),
        ("/digests/9999-W52", 400, "not a week"),
        ("/digests/2026-W12?q=priority:P9", 400, "not known"),
        ("/digests/2026-W12?q=a%01b", 400, "control character"),
        ("/digests/2026-W12?tracker=%25", 400, "no tracker"),
        ("/releases/sixteen", 404, "not a branch"),
        ("/releases/16.x", 404, "not a branch"),
        ("/releases/999", 404, "not a branch"),
        ("/releases/16?date=2026-02-30", 400, "not a date"),
        ("/releases/16?date=9999-12-31", 400, "not a date"),
        ("/releases/16?date=2026-03-01&since=2026-03-02", 400, "must be before"),
        ("/triage/nothing", 404, "no such triage list"),
        (f"/people/{'a' * 300}", 404, "address"),
    ],
)
def test_mistakes_are_named(archive, get, path, status, words):
    assert words in get(path, status)
    assert words in get(f"/api{path}", status)["error"]


def test_odd_but_valid_requests_are_answered(archive, get):
    archive.add(*some_bugs())
    for path in ("/digests/1970-W01", "/digests/9998-W52", "/releases/16?date=1970-01-01"):
        assert "archive" in get(path)
    assert "2026-W12" in get("/digests/", week="2026w12")
    assert "Open regressions" in get("/releases/16/bugs", page="x")
    assert "not known here" in get('/people/"a,b" OR (', 404)
    assert "one of" in get("/releases/16/bugs", 400, set="x")
    assert "no such section" in get("/digests/2026-W12/x", 404)


@pytest.mark.parametrize(
    ("path", "queries"),
    [
        ("/digests/2026-W12", 31),
        ("/api/digests/2026-W12", 21),
        ("/digests/2026-W12/open?branch=16", 7),
        ("/digests/undated", 19),
        ("/releases/", 9),
        ("/releases/16", 20),
        ("/triage/", 33),
        ("/triage/backports", 17),
        ("/people/ada@example.org", 38),
    ],
)
def test_queries_do_not_grow_with_the_bugs(archive, get, django_assert_num_queries, path, queries):
    archive.add(bookends(), as_extract(regression(9).mails[0]))
    for first in (12, 24):
        archive.add(*some_bugs(12, first))
        cache.clear()
        with django_assert_num_queries(queries):
            get(path)


def test_text_fits_a_mailing_list(archive, settings):
    settings.PUBLIC_URL = "https://bugs.example.org"
    archive.add(*some_bugs(60), regression(99, filed=MONDAY, title="x" * 200, component="y" * 90))
    text = printed("digest", "--week", "2026-W12")
    assert max(map(len, text.splitlines())) <= 72
    assert set(re.findall(r"\b\d\d\b", text)) >= {str(number) for number in range(11, 70, 2)}
    whole = printed("digest", "--week", "2026-W12", "--all")
    assert "Also" in text
    assert "Also" not in whole


def test_bug_text_stays_text(archive, get):
    archive.add(regression(10, filed=MONDAY, title=HOSTILE, component="<b>c"))
    feed = ElementTree.fromstring(get("/digests/feed.atom"))
    (entry,) = feed.findall("{*}entry")
    mail = printed("digest", "--week", "2026-W12", "--format", "html")
    for html in (get("/digests/2026-W12"), mail, entry.find("{*}summary").text):
        assert "&lt;script&gt;alert" in html
        assert "<script>alert" not in html
        assert "<b>c" not in html
        assert "eve@" not in html
    markdown = printed("digest", "--week", "2026-W12", "--format", "markdown")
    assert r"\<script\>alert(1)\</script\> \[x\](https\://example.org) \*a\*" in markdown


def test_the_command_prints_the_apis_json_of_the_last_full_week(archive, get):
    archive.add(regression(10, filed=Week.last_full().start))
    digest = json.loads(printed("digest", "--json"))
    assert digest["new"] == [10]
    assert digest == get("/api/digests/") == json.loads(printed("digest", "--format", "json"))


def test_thousands_of_open_blockers_are_not_all_numbered(archive, monkeypatch):
    monkeypatch.setattr(document, "MOST_BLOCKERS_NAMED", 42)
    archive.add(bookends(), *(regression(number, priority="P1") for number in range(100, 145)))
    text = " ".join(printed("digest", "--week", "2026-W12").split())
    assert re.search(r"Also 104,? 103,? and 3 more", text), text
    assert "100" in printed("digest", "--week", "2026-W12", "--all")
