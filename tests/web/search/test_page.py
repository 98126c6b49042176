import shutil
from urllib.parse import parse_qs, urlsplit

import pytest
from bs4 import BeautifulSoup
from hypothesis import given
from hypothesis import strategies as st

from bugarchive.search.index import catch_up, index_status
from bugarchive.search.index.folders import index_root
from bugarchive.search.query.fields import FIELDS
from bugarchive.web.search.pastes import MAX_PASTE_BYTES
from demo.write_demo import threads
from tests.search.queries import any_query
from tests.search.sample import CULPRIT_HASH, ICE_LINE
from tests.support.bugzilla import Thread

ROUTES = ["/search", "/search.atom", "/search.csv", "/api/search"]


def page(client, path="/search", status=200, **parameters):
    response = client.get(path, parameters)
    assert response.status_code == status
    return BeautifulSoup(response.content, "lxml")


def numbers(soup):
    return [int(link.text) for link in soup.select("[data-result] .bug-number")]


def query_of(link):
    return parse_qs(urlsplit(link["href"]).query).get("q", [""])[0]


@pytest.fixture
def many(archive):
    bugs = [Thread(number, f"Wombat {number}") for number in range(1, 31)]
    archive.add(*(bug.file("2026-01-01 00:00", "A wombat.") for bug in bugs))


def test_results_have_marks_and_an_excerpt_that_leads_to_its_comment(sample, client):
    soup = page(client, q="peeling -O3")
    assert (soup.h1.text, soup.select_one("#q")["value"]) == ("1 bug", "peeling -O3")
    assert [mark.text for mark in soup.select("mark")] == ["-O3", "Peeling"]
    assert soup.select_one(".excerpt")["href"] == "/bugs/102#c3"


def test_mail_is_only_text_and_shows_no_address(sample, client):
    soup = page(client, q="flickers OR ask")
    assert "<b>flickers</b>" in soup.main.text and "<script>screen" in soup.main.text
    assert not soup.select("main b, main script") and "@" not in str(soup.main)


def test_each_facet_link_leads_to_as_many_bugs_as_it_says(sample, client):
    links = page(client, q="(NOT coarrays OR").select(".facets a") + page(client).select(
        ".facets a"
    )
    assert len(links) > 15
    for link in links:
        assert link["rel"] == ["nofollow"]
        assert len(numbers(page(client, link["href"]))) == int(link.select("span")[1].text)


def test_a_chip_or_a_chosen_facet_removes_its_condition(sample, client):
    soup = page(client, q="lambda NEW OR slow :c++")
    assert [query_of(chip) for chip in soup.select(".chips a")] == [
        "ALL NEW OR slow :c++",
        "lambda :c++",
        "lambda NEW OR slow",
    ]
    assert query_of(soup.select_one(".facets [aria-current]")) == "lambda NEW OR slow"


def test_paging_keeps_the_query_and_the_order(many, client):
    first = page(client, q="wombat", sort="oldest")
    assert numbers(first) == list(range(1, 26))
    assert numbers(page(client, "/search" + first.select_one("[rel=next]")["href"]))[0] == 26
    assert "end before this page" in page(client, page=3).text


@pytest.mark.parametrize(("query", "count"), [("", 7), ("wombat is:open", 8)])
def test_the_number_of_sql_queries(many, client, django_assert_num_queries, query, count):
    with django_assert_num_queries(count):
        assert len(numbers(page(client, q=query))) == 25


def test_jumps(sample, client):
    expected = {
        "101": "/bugs/101",
        " #102 ": "/bugs/102",
        "PR c++/101": "/bugs/101",
        "[Bug c++/101]": "/bugs/101",
        "https://gcc.gnu.org/bugzilla/show_bug.cgi?id=101#c1": "/bugs/101#c1",
        **dict.fromkeys(["PR 101.", "(PR101)", "c++/101", "C++/101:", "PR: 101,"], "/bugs/101"),
        **dict.fromkeys(["GCC bug #101", "PR-101", "<gcc.gnu.org/PR101>."], "/bugs/101"),
        **dict.fromkeys(["Re: [Bug c++/101] [13 Regression] ICE", "Bug 101 - ICE"], "/bugs/101"),
        **dict.fromkeys(["101#c2", "PR 101, comment 2"], "/bugs/101#c2"),
        **dict.fromkeys(["r13-3358.", "(r13-3358)"], "/revisions/r13-3358"),
        **dict.fromkeys(["x/101", "pr101.c", "PR101 PR102"]),
        "http://bugs.example.org/show_bug.cgi?id=101": "/bugs/bugs.example.org/101",
        "r13-3358": "/revisions/r13-3358",
        CULPRIT_HASH[:10]: "/revisions/r13-3358",
        **dict.fromkeys(['"101"', "999", "r13-1", "rev:r13-3358", "101 lambda"]),
    }
    assert {q: client.get("/search", {"q": q}).get("Location") for q in expected} == expected
    to_matcher = urlsplit(client.get("/search", {"q": ICE_LINE})["Location"])
    assert (to_matcher.path, parse_qs(to_matcher.query)) == ("/match", {"log": [ICE_LINE]})


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"q": "status:broken"}, "UNCONFIRMED, NEW"),
        ({"sort": "colour"}, "relevance, changed"),
        ({"page": "0"}, "from 1 to 2,001"),
        ({"page": "9" * 5000}, "from 1 to 2,001"),
        ({"tracker": "not a host"}, "is no tracker"),
    ],
)
def test_a_mistake_is_named_and_the_query_kept(archive, client, parameters, message):
    soup = page(client, status=400, **parameters)
    assert message in soup.select_one("[role=alert]").text
    assert soup.select_one("#q")["value"] == parameters.get("q", "")


def test_an_empty_page_says_what_to_do(archive, client):
    archive.add()
    assert "bugarchive ingest" in page(client).main.text
    archive.add(Thread(1, "One").file("2026-01-01 00:00", "Text."))
    assert "The choices are c++" in page(client, q="component:d").main.text


def test_while_the_index_is_missing_every_route_says_so(sample, client):
    shutil.rmtree(index_root())
    for route in ROUTES:
        response = client.get(route, {"q": "lambda"})
        assert (response.status_code, response["Retry-After"]) == (503, "5")
        assert b"being built" in response.content
    assert client.get("/search", {"q": "101"}).status_code == 302
    assert client.get("/api/completions", {"word": "component:"}).json() == []
    catch_up()
    assert numbers(page(client, q="lambda")) == [101, 103]


def test_the_help_has_every_field_and_each_example_runs(sample, client):
    examples = page(client, "/help").select("main dt a")
    shown = " ".join(query_of(link) for link in examples)
    assert [field.name for field in FIELDS if f"{field.name}:" not in shown] == []
    assert {client.get(link["href"]).status_code for link in examples} == {200, 302}


@given(query=any_query | st.text(), route=st.sampled_from(ROUTES))
def test_no_query_is_a_server_error_or_taken_for_damage(sample, client, query, route):
    response = client.get(route, {"q": query})
    assert response.status_code in (200, 302, 400) and (response.getvalue() or response.url)
    assert client.get("/api/completions", {"word": query}).status_code in (200, 400)
    assert index_status().is_ready


def test_a_list_of_bugs_finds_each(sample, client):
    assert numbers(page(client, q="PR 102, PR c++/101 and bug 999.")) == [102, 101]


def test_a_bug_that_the_archive_lacks_is_linked_on_bugzilla(sample, client):
    link = page(client, q="PR 999.").select_one(".note a")
    assert link["href"] == "https://gcc.gnu.org/bugzilla/show_bug.cgi?id=999"


def test_every_example_of_the_help_finds_something_in_the_demo(archive, client):
    archive.add(*threads())
    examples = [query_of(link) for link in page(client, "/help").select('main a[href*="?q="]')]
    assert len(examples) > len(FIELDS)
    assert [q for q in examples if not client.get("/api/search", {"q": q}).json()["total"]] == []


def test_the_box_posts_and_a_query_is_sent_on_to_its_address(sample, client):
    assert page(client).select_one("form[role=search]")["method"] == "post"
    response = client.post("/search", {"q": "lambda :c++"})
    assert (response.status_code, response["Location"]) == (303, "/search?q=lambda+:c%2B%2B")


@pytest.mark.parametrize("line_break", ["\n", " "])
@pytest.mark.parametrize("method", ["get", "post"])
def test_a_long_paste_is_matched(sample, client, method, line_break):
    log = line_break.join(["make[2]: Entering directory '/build/src'"] * 500 + [ICE_LINE])
    response = getattr(client, method)("/search", {"q": log})
    assert response.status_code == 200 and b'href="/bugs/101' in response.content


def test_a_flattened_crash_is_not_taken_for_filters(sample, client):
    log = f"Target: x86_64-linux-gnu during GIMPLE pass: vect {ICE_LINE}"
    assert client.get("/search", {"q": log})["Location"].startswith("/match?")


def test_a_paste_past_the_limit_is_refused_with_the_way_on(archive, client):
    response = client.post("/search", {"q": "x" * (MAX_PASTE_BYTES + 1)})
    assert response.status_code == 413 and b"on the match page" in response.content


def test_a_feed_says_where_it_stops(archive, client):
    archive.add(*(Thread(n, "Wombat").file("2026-01-01 00:00", "Hi.") for n in range(1, 52)))
    assert "Feed of the latest 50" in page(client, q="wombat").main.text
    feed = client.get("/search.atom", {"q": "wombat"}).content.decode()
    assert feed.count("<entry>") == 50 and "stops at 50 bugs. More match" in feed
    assert b"More match" not in client.get("/search.atom", {"q": "id:1"}).content
