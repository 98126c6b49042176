import pytest

from bugarchive.archive.ingest.run import ingest
from bugarchive.sources import read_path
from tests.support.bugzilla import Thread
from tests.support.lives import CRASH, FIX_HASH, family


def test_a_bug(archive, client):
    archive.add(*family())
    bug = client.get("/api/bugs/100").json()
    expected = {
        "id": 100,
        "tracker": "gcc.gnu.org",
        "summary": "[12 Regression] ICE in frob_range",
        "resolution": None,
        "regression": ["12"],
        "caused_by": ["r12-500"],
        "fixed_by": ["r14-900", "r13-8000"],
        "mentions": [],
        "assignee": "ada at example dot org",
        "opened": "2026-03-02T09:00:00Z",
    }
    assert {key: bug[key] for key in expected} == expected
    crash = bug["crashes"][0]
    assert (crash["function"], crash["line"], crash["pass"]) == ("frob_range", 120, "vrp")
    assert crash["frames"] == ["frob_range", "fold_ranges"]
    assert bug["related"][0] == {
        "id": 103,
        "tracker": "gcc.gnu.org",
        "reason": "duplicate of this bug",
    }
    description = bug["comments"][0]
    assert description["text"] == CRASH.rstrip()
    assert [b["kind"] for b in description["blocks"]] == ["prose", "code", "output", "backtrace"]


def test_a_revision_lists_the_bugs_of_one_tracker(archive, client):
    foreign = Thread(9, "Melts", url="https://b.example.org/")
    archive.add(*family(), foreign.file("2026-04-01", f"Caused by r14-900-g{FIX_HASH[:12]}."))
    revision = client.get(f"/api/revisions/g:{FIX_HASH[:9]}").json()
    assert (revision["name"], revision["hash"]) == ("r14-900", FIX_HASH)
    assert (revision["caused"], revision["fixed"], revision["mentioned"]) == ([102], [100], [])
    assert client.get("/api/revisions/r14-900?tracker=b.example.org").json()["caused"] == [9]
    assert client.get("/api/revisions/").json()["culprits"][0]["name"] == "r12-500"


@pytest.mark.parametrize(
    ("path", "status"),
    [
        ("bugs/5", 404),
        ("bugs/-1", 404),
        ("bugs/" + "9" * 30, 404),
        ("bugs/100?tracker=unknown", 404),
        ("revisions/r99-1", 404),
        ("revisions/r" + "9" * 30, 404),
        ("bugs/x", 400),
        ("bugs/100?tracker=a+b", 400),
    ],
)
def test_errors_are_json(archive, client, path, status):
    archive.add(*family())
    response = client.get(f"/api/{path}")
    assert response.status_code == status and response.json()["error"]


def test_the_openapi_description_has_the_contracts_routes(db, client):
    paths = client.get("/api/openapi.json").json()["paths"]
    assert {path.split("/")[2] for path in paths} >= {
        *("bugs", "search", "match", "revisions", "digests", "releases")
    }


def test_the_four_real_extracts(archive, client, corpus):
    assert ingest(read_path(corpus / "extracts")).failed == 0

    def kinds(bug):
        return [block["kind"] for block in bug["comments"][0]["blocks"]]

    lambdas, verifier, ada = (client.get(f"/api/bugs/{n}").json() for n in (107661, 103378, 95582))
    assert (lambdas["component"], lambdas["regression"]) == ("middle-end", ["13"])
    assert (lambdas["caused_by"], lambdas["status"]) == (["r13-3358"], None)
    assert (lambdas["comments"][0]["number"], kinds(lambdas).count("dump")) == (7, 1)
    assert (verifier["keywords"], verifier["priority"]) == (["ice-on-valid-code"], "P3")
    assert {"code", "backtrace"} <= set(kinds(verifier))
    crash = verifier["crashes"][0]
    assert (crash["message"], crash["pass"]) == ("verify_cgraph_node failed", "visibility")
    assert (verifier["caused_by"], verifier["mentions"][0][:10]) == ([], "g:da17c304")
    assert "dump" in kinds(ada)
    assert client.get("/api/bugs/1223152").status_code == 404
    assert client.get("/api/bugs/1223152?tracker=unknown").json()["summary"] is None
