from io import StringIO

import pytest
from django.core.management import call_command

from tests.matching.bugs import crashing, ice
from tests.matching.failing import false_overlap, through_string

HELP = {"text": "It goes away with -fno-tree-vrp.", "url": "/bugs/300#c1"}


@pytest.fixture(autouse=True)
def bugs(archive):
    crash = crashing(100)
    crash.update("2023-09-02 09:00", "As a workaround, write <b>x</b> to kit@example.org.")
    archive.add(false_overlap(300), crash, crashing(200, ice("in unify, at cp/pt.cc:9")))


def ask(client, log, query=""):
    return client.generic("POST", f"/api/match{query}", log.encode(), "text/plain").json()


def run(*arguments):
    call_command(*arguments, stdout=(printed := StringIO()))
    return printed.getvalue()


def test_the_api_gives_a_failure_its_bug_answer_and_workaround(client):
    reply = ask(client, through_string(), "?gcc=13.2")
    assert (reply["verdict"], reply["crashes"], reply["results"]) == ("no-crash-found", [], [])
    (failure,) = reply["failures"]
    assert (failure["kind"], failure["flag"]) == ("warning", "-Wrestrict")
    (result,) = failure["results"]
    assert (failure["verdict"], result["id"], result["workarounds"]) == ("matches", 300, [HELP])
    assert result["answer"]["standing"] == "lacks-fix"
    assert result["answer"]["cherry_pick"] == ["r13-8100"]


def test_the_version_is_read_from_a_log_without_a_crash(client):
    assert ask(client, f"gcc version 13.2.0 (GCC)\n{through_string()}")["gcc"] == "13.2"


def test_a_crashs_result_has_workarounds_with_addresses_hidden(client):
    (workaround,) = ask(client, ice())["results"][0]["workarounds"]
    assert workaround["text"].startswith("As a workaround, write <b>x</b> to kit")
    assert "kit@example.org" not in workaround["text"]


def test_the_page_shows_failures_beside_crashes(client):
    page = client.post("/match", {"log": through_string() + ice(), "gcc": "13.2"}).text
    assert "[-Wrestrict]" in page
    assert f'href="{HELP["url"]}"' in page
    assert "&lt;b&gt;x&lt;/b&gt;" in page


def test_the_page_of_a_failure_alone_leads_with_its_verdict(client):
    page = client.post("/match", {"log": through_string(), "gcc": "13.2"}).text
    assert "<h1>This is probably a known bug</h1>" in page


def test_a_bugs_page_json_and_text_have_its_workarounds(client):
    assert client.get("/api/bugs/300").json()["workarounds"] == [HELP]
    assert client.get("/api/bugs/200").json()["workarounds"] == []
    assert f"<q>{HELP['text']}</q>" in client.get("/bugs/300").text
    assert f"Workaround: {HELP['text']}" in run("show", "300")


def test_the_command_prints_a_failure(tmp_path):
    (log := tmp_path / "build.log").write_text(through_string())
    printed = run("match", str(log), "--gcc", "13.2")
    assert "matches: This is probably a known bug" in printed
    assert f"workaround: {HELP['text']}" in printed


@pytest.mark.parametrize("engine", ["tantivy", "whoosh"])
def test_search_finds_bugs_with_a_workaround(client, settings, archive, engine):
    settings.SEARCH_ENGINE = engine
    archive.add()

    def found(query):
        return {bug["id"] for bug in client.get("/api/search", {"q": query}).json()["results"]}

    assert (found("has:workaround"), found("-has:workaround")) == ({100, 300}, {200})
