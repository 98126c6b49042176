"""Search as JSON, Atom, CSV and OpenSearch."""

import csv
import io
from xml.etree import ElementTree

import pytest

from bugarchive.web.search import exports
from tests.search.sample import ICE_LINE

ATOM = {"": "http://www.w3.org/2005/Atom"}


def test_the_api_gives_bugs_facets_and_excerpts(sample, client):
    answer = client.get("/api/search", {"q": "peeling"}).json()
    (bug,) = answer["results"]
    assert (answer["total"], answer["sort"], answer["verdict"]) == (1, "relevance", None)
    assert answer["facets"]["keyword"] == {"needs-reduction": 1, "wrong-code": 1}
    assert (bug["id"], bug["tracker"], bug["status"]) == (102, "gcc.gnu.org", "RESOLVED")
    assert (bug["regression"], bug["opened"]) == (["14"], "2026-02-02T09:00:00Z")
    assert bug["excerpt"] == {
        "comment": 3,
        "url": "/bugs/102#c3",
        "text": "Peeling works now.",
        "highlights": [[0, 7]],
    }


def test_the_api_pages_narrows_and_matches(sample, client):
    def ask(**parameters):
        answer = client.get("/api/search", parameters).json()
        return answer["total"], [bug["id"] for bug in answer["results"]]

    assert ask(limit=0) == (5, [])
    assert ask(tracker="gcc.gnu.org", sort="oldest", limit=2, offset=1) == (4, [102, 103])
    assert ask(tracker="unknown") == (0, [])
    assert ask(q=ICE_LINE.replace("17004", "1")) == (1, [101])
    assert b"@" not in client.get("/api/search", {"q": "flickers OR ask"}).content


@pytest.mark.parametrize(
    "parameters",
    [{"q": "is:broken"}, {"q": "x" * 2001}, {"limit": 1001}, {"limit": "x"}, {"offset": -1}],
)
def test_the_api_refuses_a_bad_search(archive, client, parameters):
    response = client.get("/api/search", parameters)
    assert response.status_code == 400 and response.json()["error"]


def test_the_feed_is_newest_first_with_a_date_on_every_entry(sample, client, settings):
    settings.PUBLIC_URL = "https://bugs.example.net"
    feed = ElementTree.fromstring(client.get("/search.atom", {"q": "is:regression\x01"}).content)
    entries = feed.findall("entry", ATOM)
    assert [entry.findtext("id", None, ATOM) for entry in entries] == [
        f"https://bugs.example.net/bugs/{number}" for number in (101, 102, 104)
    ]
    assert all(entry.findtext("updated", None, ATOM) for entry in entries)


def test_the_feed_escapes_mail_and_an_empty_one_does_not_change(sample, client):
    feed = ElementTree.fromstring(client.get("/search.atom", {"q": "screen"}).content)
    assert "&lt;script&gt;" in feed.findtext("entry/summary", None, ATOM)
    assert "bo at dev dot example.org" in feed.findtext("entry/title", None, ATOM)
    assert b"<updated>1970" in client.get("/search.atom", {"q": "absent"}).content


def test_csv_cells_stay_text_and_hide_addresses(sample, client):
    text = client.get("/search.csv", {"sort": "opened"}).getvalue().decode()
    rows = list(csv.DictReader(io.StringIO(text)))
    assert [row["id"] for row in rows] == ["102", "101", "101", "103", "104"]
    assert rows[1]["summary"].startswith("'=SUM(A1)")
    assert (rows[2]["regression"], rows[2]["assignee"]) == ("13 14", "ev at example dot org")
    assert "@" not in text


def test_too_many_bugs_for_a_csv_file_are_refused_not_cut(sample, client, monkeypatch):
    monkeypatch.setattr(exports, "MAX_CSV_ROWS", 4)
    response = client.get("/search.csv")
    assert response.status_code == 400 and b"at most 4 bugs" in response.content
    assert client.get("/search.csv", {"tracker": "gcc.gnu.org"}).status_code == 200


def test_opensearch_names_the_search_page(archive, client):
    description = ElementTree.fromstring(client.get("/opensearch.xml").content)
    template = description.find("{*}Url[@type='text/html']").get("template")
    assert template == "http://testserver/search?q={searchTerms}"


def test_a_large_index_counts_on_another_thread_to_the_same_end(sample, client, monkeypatch):
    paths = ["/api/search?q=lambda", "/api/search?q=", "/api/compare?from=13.2&to=16.1"]
    expected = [client.get(path).json() for path in paths]
    monkeypatch.setattr("bugarchive.search.engines.on_tantivy._BUGS_WORTH_A_THREAD", 0)
    assert [client.get(path).json() for path in paths] == expected
    assert expected[0]["facets"]["component"] and "fixed" in expected[2]
