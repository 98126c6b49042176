import tempfile
import tracemalloc
from io import BytesIO
from urllib.parse import urlencode

import pytest
from bs4 import BeautifulSoup
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st

from bugarchive.matching import MAX_LOG_BYTES
from bugarchive.matching.match import COMPRESSED
from bugarchive.web.matching.uploads import form_logs
from tests.gcc.crashes.samples import FORMS, load
from tests.matching.bugs import FRAMES, backported, crashing, ice

LOG = ice(frames=FRAMES, before="during RTL pass: ira\n")
PADDING = "g++ -O2 -c table.cc\n" * 200_000


@pytest.fixture(autouse=True)
def bugs(archive):
    archive.add(backported(100), crashing(200, ice("in unify, at cp/pt.cc:9")))


def ask(client, log, query="", content_type="text/plain"):
    return client.generic("POST", f"/api/match{query}", log, content_type)


def test_api(client):
    reply = ask(client, LOG, "?gcc=13.2.0").json()
    (crash,), (result,) = reply["crashes"], reply["results"]
    assert (reply["verdict"], reply["gcc"], result["id"]) == ("matches", "13.2", 100)
    assert (crash["function"], crash["line"], crash["pass"]) == ("frob_tree", 1200, "ira")
    assert result["answer"]["cherry_pick"] == ["r13-8100"]
    assert [(b["branch"], b["release"]) for b in result["branches"]] == [
        ("14", "14.1"),
        ("13", "13.3"),
    ]


def test_api_takes_the_body_as_curl_sends_it(client):
    as_form = ask(client, PADDING + LOG, content_type="application/x-www-form-urlencoded")
    as_file = client.post("/api/match", {"log": BytesIO(LOG.encode())})
    assert as_form.json() == as_file.json() == ask(client, LOG).json()


def test_api_refusals(client):
    assert ask(client, "").json()["verdict"] == "no-crash-found"
    assert "13.2.0" in ask(client, LOG, "?gcc=latest").json()["error"]
    too_long = ask(client, b"x" * (MAX_LOG_BYTES + 1))
    assert (too_long.status_code, "24 MB" in too_long.json()["error"]) == (413, True)


def test_page_answers_by_release_and_remembers_the_version(client):
    page = client.post("/match", {"log": LOG, "gcc": "gcc-13.2.0"})
    assert "Fixed in 13.3; your 13.2 lacks it" in page.text
    assert page["Cache-Control"] == "private, no-cache"
    assert "your 13.2 lacks it" in client.get("/match", {"log": LOG}).text
    assert "For any version" in client.post("/match", {"log": LOG, "gcc": "", "target": ""}).text
    assert client.cookies["gcc"].value == ""


@pytest.mark.parametrize("route", ["home", "match"])
def test_a_form_sent_as_it_came_goes_by_the_log_and_then_by_my_gcc(client, route):
    client.post(reverse("my-gcc"), {"gcc": "13.3"})
    page = BeautifulSoup(client.get(reverse(route)).text, "lxml")
    inputs = page.select("main form input:not([type=file])")
    form = {each["name"]: each.get("value", "") for each in inputs}
    logged = client.post("/match", {**form, "log": f"gcc version 13.2.0 (GCC)\n{LOG}"})
    assert "your 13.2 lacks it" in logged.text
    assert "For GCC 13.3" in client.post("/match", {**form, "log": LOG}).text
    assert client.cookies["gcc"].value == "13.3"


def test_a_result_has_no_version_form_that_would_lose_the_log(client):
    header_form = f'action="{reverse("my-gcc")}"'
    assert header_form in client.get("/match").text
    assert header_form not in client.post("/match", {"log": LOG}).text


def test_a_large_paste_or_upload_never_touches_the_disk(client, monkeypatch):
    monkeypatch.setattr(tempfile, "_mkstemp_inner", lambda *_: pytest.fail("a file was made"))
    log = PADDING + LOG
    for form in ({"log": log}, {"log": "", "file": SimpleUploadedFile("build.log", log.encode())}):
        page = client.post("/match", form)
        assert "/bugs/100" in page.text
        assert len(page.content) < 20_000


def test_page_refusals_keep_the_form(client):
    page = client.post("/match", {"log": LOG, "gcc": "latest"})
    assert (page.status_code, "frob_tree" in page.text, "gcc" in page.cookies) == (400, True, False)
    page = client.post("/match", {"log": "x" * (MAX_LOG_BYTES + 1)})
    assert (page.status_code, "larger than 24 MB" in page.text) == (413, True)


def test_pasted_text_stays_text(client):
    log = ice("</textarea><script>alert(1)</script>", source="<b>.cc:1:1")
    page = client.post("/match", {"log": log, "target": '"><b>'}).text
    assert "<script>alert" not in page
    assert "<b>" not in page


def test_every_form_has_a_page(client):
    assert {client.post("/match", {"log": load(name)[1]}).status_code for name in FORMS} == {200}


def test_each_count_of_a_site_leads_to_its_bugs(client):
    page = client.get("/crashes").text
    assert page.index("unify") < page.index("frob_tree")
    assert '<a href="/crashes?site=unify&amp;open=1">1</a>' in page
    assert "/bugs/100" in client.get("/crashes?site=frob_tree").text
    assert "/bugs/100" not in client.get("/crashes?site=frob_tree&open=1").text
    assert client.get("/crashes?site=nowhere").status_code == 404
    assert client.get("/crashes?page=x&sort=all").status_code == 200


PIECES = sorted({line.encode() for name in FORMS for line in load(name)[1].splitlines()})
PIECE = st.builds(lambda line, cut: line[:cut], st.sampled_from(PIECES), st.integers(0, 150))


@given(
    st.lists(PIECE | st.binary(max_size=6) | st.just(b"\0"), max_size=12),
    st.sampled_from([b"\n", b""]),
    st.sampled_from(["", "13.2", "2.95", "40.99.99", "5.0"]),
)
def test_no_paste_gives_a_server_error(client, pieces, joint, gcc):
    log = joint.join(pieces)
    assert ask(client, log, f"?gcc={gcc}").status_code == (
        400 if log.startswith(COMPRESSED) else 200
    )
    form = {"file": SimpleUploadedFile("log", log), "gcc": gcc, "target": "\0"}
    assert client.post("/match", form).status_code == 200


def test_a_url_encoded_log_takes_little_more_memory_than_its_size(rf):
    log = "‘a’ = {b+c};  // 100%\n" * 50_000
    body = urlencode({"gcc": "14.2", "log": log})
    request = rf.post("/match", body, content_type="application/x-www-form-urlencoded")
    tracemalloc.start()
    form_logs(request)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert request.POST["log"] == log and request.POST["gcc"] == "14.2"
    assert peak < 8 * len(body)


def test_no_other_form_decodes_a_body_of_a_logs_size(client):
    for route in ("search", "my-gcc"):
        body = f"gcc=14.2&q={'%41' * 1_000_000}"
        reply = client.post(reverse(route), body, "application/x-www-form-urlencoded")
        assert reply.status_code in (400, 413), route
