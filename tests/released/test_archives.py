"""What a release stored opens whole. Each `format-N` folder holds what one release wrote.

Only commands, routes and public names are used here, as by a user who upgrades.
"""

import gzip
import json
import os
import subprocess
import tarfile
from collections import Counter
from pathlib import Path
from urllib.parse import urlsplit

import pytest

from bugarchive.sources import RawMessage, TombstoneRecord, read_path
from tests.sources.servers import Site, need
from tests.support.bugzilla import Thread
from tests.support.installation import Installation, fetch, wait_until

FORMATS = sorted(Path(__file__).parent.glob("format-*"))
# Conclusions, not stored facts: a later release may correct them.
CONCLUSIONS = {"branches", "answer", "blocks", "related"}


def unpack_data_folder(released, installation):
    with tarfile.open(released / "data.tar.gz") as packed:
        # Python 3.11 has extraction filters only from 3.11.4 on.
        packed.extraction_filter = getattr(tarfile, "data_filter", None)
        packed.extractall(installation.folder)


def restore_dump(released, installation):
    need("psql")
    script = gzip.decompress((released / "postgresql.sql.gz").read_bytes())
    command = ["psql", "-Xq", "-v", "ON_ERROR_STOP=1", installation.env["DATABASE_URL"]]
    subprocess.run(command, input=script, stdout=subprocess.DEVNULL, check=True)


@pytest.fixture(params=FORMATS, ids=lambda folder: folder.name)
def released(request):
    return request.param


@pytest.fixture
def notes(released):
    """What the release answered, with the addresses and the log that it was given."""
    return json.loads((released / "replies.json").read_text())


@pytest.fixture
def upgraded(released, tmp_path):
    """Today's code on the release's own database, which no command has opened yet."""
    with Installation(tmp_path / "upgraded") as installation:
        restore = restore_dump if os.getenv("TEST_DATABASE_URL") else unpack_data_folder
        restore(released, installation)
        yield installation


def as_far_as(old, new):
    """`new`, less the keys that `old` lacks, and with the conclusions of `old`."""
    if isinstance(old, dict) and isinstance(new, dict):
        kept = [key for key in old if key in new]
        return {k: old[k] if k in CONCLUSIONS else as_far_as(old[k], new[k]) for k in kept}
    if isinstance(old, list) and isinstance(new, list) and len(old) == len(new):
        return list(map(as_far_as, old, new))
    return new


def facts_in(route, reply):
    if route.startswith("/api/search"):
        return sorted((bug["tracker"], bug["id"]) for bug in reply["results"])
    if route.startswith("/api/match"):
        return reply["verdict"], [bug["id"] for bug in reply["results"]]
    if route.startswith("/api/digests"):
        return reply["new"], reply["reopened"], reply["bugs"]
    return reply


def assert_site_has_all(site, notes):
    # The server builds a missing or outdated index by itself.
    wait_until(lambda: fetch(f"{site}/api/search?q=glaze")[0] == 200)
    for route, released_reply in notes["api"].items():
        status, body = fetch(site + route, notes["log"].encode() if route == "/api/match" else None)
        assert status == 200, (route, body)
        reply = as_far_as(released_reply, json.loads(body))
        assert facts_in(route, reply) == facts_in(route, released_reply), route
    for page in ("/", "/bugs/700001", "/bugs/700004", "/revisions/r16-7001", notes["unsubscribe"]):
        assert fetch(site + page)[0] == 200, page
    assert "Lunch" in fetch(f"{site}/messages/unread")[1]


def assert_truth_is_kept(installation, released, tmp_path):
    """Each mail's bytes and envelope, the tombstones and the subscriptions."""
    installation.run("export", tmp_path / "again.mbox")
    exported = Counter(read_path(released / "export.mbox.gz"))
    assert {type(item) for item in exported} == {RawMessage, TombstoneRecord}
    assert Counter(read_path(tmp_path / "again.mbox")) == exported
    subscriptions = json.loads((released / "subscriptions.json").read_text())["subscriptions"]
    now = json.loads(installation.run("subscriptions", "--export").stdout)["subscriptions"]
    assert as_far_as(subscriptions, now) == subscriptions
    assert installation.json("ingest", released / "forgotten.eml")["forgotten"] == 1


def assert_link_unsubscribes(installation, site, notes):
    assert fetch(site + notes["unsubscribe"], b"List-Unsubscribe=One-Click")[0] == 200
    assert [each["address"] for each in installation.json("subscriptions")] == ["bo@example.org"]


def test_the_database_opens_whole_before_and_after_a_rebuild(upgraded, released, notes, tmp_path):
    site = upgraded.serve()
    assert_site_has_all(site, notes)
    assert_truth_is_kept(upgraded, released, tmp_path)
    upgraded.run("rebuild")
    assert "No faults" in upgraded.run("doctor").stdout
    assert_site_has_all(site, notes)
    assert_truth_is_kept(upgraded, released, tmp_path)
    assert_link_unsubscribes(upgraded, site, notes)


def test_the_backup_restores_whole(installation, released, notes, tmp_path):
    installation.run("ingest", released / "export.mbox.gz")
    installation.run("subscriptions", "--import", released / "subscriptions.json")
    site = installation.serve()
    assert_site_has_all(site, notes)
    assert_truth_is_kept(installation, released, tmp_path)
    installation.run("rebuild")
    assert_site_has_all(site, notes)
    assert_link_unsubscribes(installation, site, notes)


def test_sync_goes_on_from_its_position(upgraded, released, notes, tmp_path):
    reverted = Thread(700003, "[16 Regression] A folded lambda is rejected", status="REOPENED")
    reverted.comment_count = len(notes["api"]["/api/bugs/700003"]["comments"]) - 1
    with Site(tmp_path, inboxes=1).serving("httpd", "http") as site:
        inbox = site.new_inbox()
        clone = ["git", "clone", "-q", "--bare", "-b", "master", released / "list.bundle"]
        subprocess.run([*clone, inbox.epoch()], check=True)
        inbox.append(reverted.update("2026-03-09 09:00", "Any news?"))
        # The list is the same, but the port that it had then may be taken.
        assert urlsplit(inbox.url).path == urlsplit(notes["list"]).path
        move = (
            "from bugarchive.archive.models import FollowedSource as F;"
            f"assert F.objects.filter(url={notes['list']!r}).update(url={inbox.url!r})"
        )
        upgraded.run("migrate")
        upgraded.run("shell", "--no-imports", "-c", move)
        counts = upgraded.json("sync")
        assert (counts["read"], counts["stored"]) == (1, 1)
        comments = upgraded.json("show", 700003)["comments"]
        assert (len(comments), comments[-1]["text"]) == (reverted.comment_count + 1, "Any news?")
        upgraded.run("rebuild")
        assert upgraded.json("sync")["read"] == 0
