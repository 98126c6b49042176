"""Similar bugs: of a filed bug, of a draft, and for triage."""

import json
import shutil

import pytest
from django.core.management import call_command

from bugarchive.search.index.folders import index_root
from bugarchive.search.similar import MAX_DRAFT_BYTES, similar_bugs, similar_to_draft
from bugarchive.search.similar.traits import Traits
from tests.matching.bugs import FRAMES, crashing, ice
from tests.support.bugzilla import Thread

CODE = "v4sf gather (float a, float b) {\n  return (v4sf) { a, b, 0, 0 };\n}\n"
REPORTS = {
    1: ("[13 Regression] Inefficient vector construction from pieces", f"With -msse4:\n{CODE}"),
    2: ("Inefficient vector construction on x86", f"Try -msse4 on this.\n{CODE}"),
    3: ("[13 Regression] Bootstrap fails from a clean tree", "The second stage stops."),
    4: ("Coarray teams leak handles", "Every team leaves one behind."),
}
DRAFT = f"Vector construction is inefficient\n\nI compile with -msse4.\n{CODE}"


@pytest.fixture
def bugs(archive):
    threads = [(Thread(number, summary), text) for number, (summary, text) in REPORTS.items()]
    threads.append((Thread(9, REPORTS[1][0], url="https://bugs.example.org/"), REPORTS[1][1]))
    archive.add(*(bug.file("2026-01-01 00:00", text) for bug, text in threads))


def ids(reply):
    return [result["id"] for result in reply["results"]]


def test_a_bug_resembles_others_of_its_tracker_and_never_itself(each_engine, bugs, archive):
    (found,) = similar_bugs(archive.bug(1))
    reasons = "; ".join(found.reasons)
    assert found.bug.number == 2
    assert all(word in reasons for word in ("construction", "-msse4", "2 lines of code"))
    assert similar_bugs(archive.bug(3)) == []


def test_a_shared_crash_or_culprit_needs_no_shared_words(archive):
    blaming = Thread(3, "Slow code").file("2026-01-01", "Started with r14-100.")
    other = Thread(4, "Wrong result").file("2026-01-01", "Bisected to r14-100.")
    archive.add(crashing(1, ice(frames=FRAMES)), blaming, other)
    assert "same culprit r14-100" in similar_bugs(archive.bug(3))[0].reasons
    (found,) = similar_to_draft(f"Trouble\n\n{ice(frames=FRAMES)}")
    assert (found.bug.number, found.reasons[0].startswith("crashes in frob_tree")) == (1, True)


def test_the_api_the_page_and_the_command_agree(bugs, client, tmp_path, capsys):
    reply = client.post("/api/similar", DRAFT, content_type="text/plain").json()
    assert sorted(ids(reply)) == [1, 2]
    assert ids(client.get("/api/bugs/1/similar").json()) == [2]
    assert 'href="/bugs/2"' in client.post("/similar", {"draft": DRAFT}).text
    for encoding in ("utf-8-sig", "utf-16"):
        (tmp_path / "draft").write_text(DRAFT, encoding=encoding, newline="\r\n")
        call_command("similar", str(tmp_path / "draft"), "--json")
        assert json.loads(capsys.readouterr().out) == reply


@pytest.mark.parametrize(
    ("body", "status"),
    [(" ", 400), ("\0\1", 400), ("x" * (MAX_DRAFT_BYTES + 1), 413), ("?", 200)],
    ids=["empty", "binary", "large", "wordless"],
)
def test_odd_drafts(bugs, client, body, status):
    assert client.post("/api/similar", body, content_type="text/plain").status_code == status
    assert client.post("/similar", {"draft": body}).status_code == status


def test_a_draft_stays_text(bugs, client):
    assert "<script>a" not in client.post("/similar", {"draft": "</textarea><script>a"}).text


def test_without_an_index_only_the_api_refuses(bugs, client):
    shutil.rmtree(index_root())
    assert client.get("/api/bugs/1/similar").status_code == 503
    assert {client.get(path).status_code for path in ("/bugs/1", "/triage/duplicates")} == {200}


def test_triage_lists_a_twin_until_somebody_links_it(bugs, archive, client):
    (found,) = client.get("/api/triage/duplicates").json()["results"]
    assert (found["id"], found["similar"], found["same_crash"]) == (1, [2], [])
    archive.add(Thread(2, REPORTS[2][0]).update("2026-01-02 00:00", "See https://gcc.gnu.org/PR1"))
    assert client.get("/api/triage/duplicates").json()["results"] == []


def test_the_linkers_command_of_a_verbose_run_makes_no_likeness():
    linking = " /usr/libexec/gcc/collect2 --eh-frame-hdr\n/usr/lib/crt1.o -lgcc\n/usr/lib/crtn.o\n"
    assert Traits("", f"Rounding:\n{linking}Truncated").terms == {"rounding", "truncated"}
