"""Several logs, packed logs and their limits, on the page and in the API."""

import gzip
import html
import io
import json
import re
import zipfile

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from bugarchive.web.matching import uploads
from tests.matching.bugs import FRAMES, backported, ice

KNOWN, UNKNOWN = ice(frames=FRAMES), ice("in lower_grid, at omp-low.cc:77")


@pytest.fixture(autouse=True)
def bugs(archive):
    archive.add(backported(100))


def files(*logs):
    return [SimpleUploadedFile("build.log", log.encode()) for log in logs]


def zipped(logs):
    with zipfile.ZipFile(out := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, log in logs.items():
            archive.writestr(name, log)
    return out.getvalue()


def post(client, body, path="/api/match"):
    return client.generic("POST", path, body, "application/octet-stream")


def carried(page):
    return html.unescape(re.search(r'name="read" value="([^"]*)"', page.text)[1])


def test_several_files_give_a_table_in_every_form(client):
    page = client.post("/match", {"file": files(KNOWN, UNKNOWN, KNOWN, "ok"), "gcc": "13.2"})
    assert "4 logs, 2 different failures" in page.text
    assert page.text.index("/bugs/100") < page.text.index("No bug in this archive")
    again = {"read": carried(page), "log": "", "gcc": "13.2"}
    assert '"2","crash"' in client.post("/match", again | {"format": "csv"}).text
    api = client.post("/api/match?gcc=13.2", {"file": files(KNOWN, UNKNOWN, KNOWN, "ok")}).json()
    assert client.post("/match", again | {"format": "json"}).json() == api
    assert api["groups"][0]["logs"] == ["build.log", "build.log (3)"]


def test_change_keeps_a_large_upload(client):
    page = client.post("/match", {"file": files("g++ -c a.cc\n" * 20_000 + KNOWN)})
    changed = client.post("/match", {"read": carried(page), "log": "", "gcc": "13.2"})
    assert ("r13-8100" in changed.text, carried(changed)) == (True, carried(page))
    assert "lower_grid" in client.post("/match", {"read": carried(page), "log": UNKNOWN}).text


def test_a_packed_body(client):
    assert post(client, gzip.compress(KNOWN.encode())).json() == post(client, KNOWN).json()
    assert post(client, zipped({"a": KNOWN})).json()["groups"][0]["logs"] == ["log/a"]


def test_a_name_stays_text(client):
    upload = SimpleUploadedFile("all.zip", zipped({"<script>a": KNOWN, "<script>b": ""}))
    assert "<script>" not in client.post("/match", {"file": upload}).text


@pytest.mark.parametrize(("limit", "value"), [("MAX_UNPACKED_BYTES", 3 << 20), ("MAX_FILES", 3)])
def test_the_limits_count_all_files_together(client, monkeypatch, limit, value):
    monkeypatch.setattr(uploads, limit, value)
    packed = zipped({"a": "x\n" * 500_000, "b": "x\n" * 500_000})
    form = {"file": [SimpleUploadedFile(name, packed) for name in ("1.zip", "2.zip")]}
    reply = client.post("/api/match", form)
    assert (reply.status_code, "limit of 3" in reply.json()["error"]) == (413, True)


@pytest.mark.parametrize(
    "readings",
    [
        [],
        "log",
        [{"name": "a", "crashes": [{"message": "x" * 9000}]}],
        [{"name": "a", "crashes": [{"message": "x\0"}]}],
        [{"name": "a", "crashes": [{"message": "x", "line": 10**30}]}],
        [{"name": "a", "crashes": [{"message": "x", "kind": "new"}]}],
        [{"name": "a", "crashes": [{"message": "x"}] * 100}],
    ],
)
def test_what_no_reader_sends_is_refused(client, readings):
    reply = post(client, json.dumps({"readings": readings}), "/api/match/read")
    assert (reply.status_code, "not read logs" in reply.json()["error"]) == (400, True)
