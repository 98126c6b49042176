"""What an ingest stores for the most read pages is used only while it is true."""

from datetime import timedelta

import pytest
from django.utils import timezone

from bugarchive.archive.models import Archive, StoredReport
from bugarchive.archive.storage.stored_reports import replace_stored_reports
from bugarchive.reports.most_read import store_most_read
from bugarchive.reports.overview import overview
from bugarchive.reports.release import release_status
from tests.reports.bugs import MONDAY, regression

PATHS = ["/", "/digests/", "/api/digests/2026-W12", "/digests/?q=component:c", "/digests/2026-W11"]
PATHS += ["/digests/2026-W12/open-p1", "/releases/16", "/api/releases/16", "/releases/16/bugs"]
PATHS += [
    "/releases/16?priority=P2",
    "/releases/16?date=2026-03-10",
    "/releases/16?since=2026-02-01",
]


@pytest.fixture
def bugs(archive):
    made = [
        regression(10, filed="2026-02-02 09:00", priority="P1"),
        regression(11, filed=MONDAY, priority="P1"),
        regression(12, filed=MONDAY, priority="P2"),
    ]
    archive.add(*made)
    return made


def pages(client):
    replies = [client.get(path, headers={"cache-control": "no-cache"}) for path in PATHS]
    assert [reply.status_code for reply in replies] == [200] * len(PATHS)
    return [reply.text for reply in replies]


def test_stored_reports_give_the_same_pages(bugs, client):
    counted = pages(client)
    store_most_read()
    kinds = sorted(name.split()[0] for name in StoredReport.objects.values_list("name", flat=True))
    assert kinds == ["backlog", "overview", "release"]
    assert pages(client) == counted


def test_they_save_the_counting(bugs, django_assert_num_queries):
    counted = overview(), release_status("16", "gcc.gnu.org")
    store_most_read()
    with django_assert_num_queries(3):
        assert (overview(), release_status("16", "gcc.gnu.org")) == counted


def test_new_mail_ends_them(archive, bugs, client):
    store_most_read()
    before = pages(client)
    archive.add(bugs[1].update("2026-03-17 09:00", status="RESOLVED", resolution="FIXED"))
    after = pages(client)
    StoredReport.objects.all().delete()
    assert after == pages(client) != before


def test_another_edition_stored_nothing_for_this_one(bugs):
    store_most_read()
    StoredReport.objects.update(edition=7, packed=b"another form")
    assert overview().coverage.bugs == 3


def test_a_slower_ingest_does_not_put_back_older_ones(bugs):
    store_most_read()
    replace_stored_reports({"overview": "older"}, Archive.current().counter - 1)
    assert overview().coverage.bugs == 3


def test_mail_that_was_dated_ahead_comes_due(archive, bugs, client, monkeypatch):
    soon = (timezone.now() + timedelta(days=3)).replace(microsecond=0)
    archive.add(regression(13, filed=f"{soon:%Y-%m-%d %H:%M:%S}"))
    store_most_read()
    assert overview().coverage.last_mail < soon
    assert "latest digest is" not in client.get("/digests/").text
    monkeypatch.setattr(timezone, "now", lambda: soon)
    assert overview().coverage.last_mail == soon
