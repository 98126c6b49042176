"""A kept page is never an older answer than a fresh one."""

import time
from datetime import timedelta

import pytest
from django.utils import timezone

from bugarchive.archive.ingest.derive import fold_dirty_bugs
from bugarchive.archive.ingest.forget import forget
from bugarchive.archive.ingest.run import ingest
from bugarchive.archive.models import FollowedSource, Message
from bugarchive.search.index import catch_up
from bugarchive.search.index.folders import Generation
from bugarchive.sources.items import RawMessage
from tests.matching.bugs import backported
from tests.reports.bugs import MONDAY, regression

PAGES = ["/", "/bugs/10", "/search?q=frobbing", "/digests/2026-W12", "/releases/16"]
PAGES += ["/compare?from=15.2&to=16.1", "/releases/16.1"]


@pytest.fixture(autouse=True)
def clock(monkeypatch):
    """Stands still, so that no minute ends within a test."""
    now = [time.time()]
    monkeypatch.setattr(time, "time", lambda: now[0])
    return now


@pytest.fixture
def bug(archive):
    made = regression(10, filed=MONDAY, known_to_work="15.2.0", known_to_fail="16.1.0")
    archive.add(made)
    return made


@pytest.mark.parametrize("path", PAGES)
def test_a_page_is_built_once_until_mail_comes(
    archive, bug, client, django_assert_num_queries, path
):
    first = client.get(path)
    with django_assert_num_queries(2):
        assert client.get(path).text == first.text
    with django_assert_num_queries(2):
        assert client.get(path, headers={"If-None-Match": first["ETag"]}).status_code == 304
    bug.update("2026-03-17 09:00", summary="[16 Regression] Frobbing wombats")
    archive.add(bug)
    assert "wombats" in client.get(path).text


def test_each_visitor_gets_the_answer_for_their_own_gcc(archive, client):
    archive.add(backported(100))
    for version, words in (("13.2", "has this bug"), ("13.3", "does not have this bug")):
        client.cookies["gcc"] = version
        assert f"GCC {version} {words}" in client.get("/bugs/100").text


def test_a_search_follows_the_index_when_the_archive_stands_still(bug, client):
    ingest(map(RawMessage, regression(11, title="Wombats").mails))
    assert "No bugs found" in client.get("/search?q=wombats").text
    catch_up()
    assert "1 bug" in client.get("/search?q=wombats").text
    Generation.published().mark_damaged()
    assert client.get("/search?q=wombats").status_code == 503


def test_a_forgotten_bug_is_gone_at_once(bug, client):
    assert client.get("/bugs/10").status_code == 200
    forget([Message.objects.get().content_hash], lambda *_: None)
    fold_dirty_bugs()
    assert client.get("/bugs/10").status_code == 404


def test_the_note_of_a_silent_list_comes_and_goes_with_no_mail(bug, client):
    long_ago = timezone.now() - timedelta(days=5)
    FollowedSource.objects.create(url="https://lists.example.org/", reached=long_ago)
    assert "has not heard from its list" in client.get("/").text
    FollowedSource.objects.update(reached=timezone.now())
    assert "has not heard from its list" not in client.get("/").text


def test_ages_move_on(archive, client, clock):
    archive.add(regression(10, filed=timezone.now() - timedelta(minutes=10, seconds=30)))
    assert "10 minutes ago" in client.get("/bugs/10").text
    clock[0] += 60
    assert "11 minutes ago" in client.get("/bugs/10").text
