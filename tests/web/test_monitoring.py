"""What the site tells an operator, and its readers, about how current it is."""

import os
from datetime import timedelta

import pytest
from django.utils import timezone
from prometheus_client.parser import text_string_to_metric_families

from bugarchive.archive.ingest.run import ingest
from bugarchive.archive.models import FollowedSource, Repository
from bugarchive.search.index import catch_up
from bugarchive.sources import RawMessage
from tests.support.bugzilla import Thread
from tests.support.lives import regression

DAY = 24 * 3600


def days_ago(days):
    return timezone.now() - timedelta(days=days)


def samples_in(text):
    families = text_string_to_metric_families(text)
    return {(s.name, *s.labels.values()): s.value for family in families for s in family.samples}


def test_an_index_may_lag_but_not_with_nobody_at_work(archive, client, settings):
    archive.add(regression())
    ingest([RawMessage(Thread(1, "Melts").file("2020-01-01", "Hot."))])
    health = client.get("/healthz").json()
    assert (health["ok"], health["index_ready"], health["index_lag_bugs"]) == (True, True, 1)
    assert 0 <= health["last_stored_age_seconds"] < DAY

    os.utime(settings.DATA_DIR / "index" / "pulse", (0, 0))
    reply = client.get("/healthz")
    assert (reply.status_code, reply.json()["ok"]) == (503, False)
    assert "search index" in reply.json()["error"]
    catch_up()
    assert client.get("/healthz").status_code == 200


def test_mail_from_the_future_does_not_silence_the_alarm(archive, client):
    archive.add(Thread(1, "Melts").file(f"{days_ago(9):%F}", "Hot."))
    archive.add(Thread(2, "Freezes").file("2056-01-01", "Cold."))
    assert client.get("/healthz").json()["last_mail_age_seconds"] > 7 * DAY


def test_health_and_metrics_tell_when_each_source_answered(archive, client):
    FollowedSource.objects.create(url="imaps://ada@mail.example.org/bugs", reached=days_ago(1))
    FollowedSource.objects.create(url="https://lists.example.org/typo/")
    Repository.objects.create(address="/home/ada/gcc", reached=days_ago(3))
    sources = client.get("/healthz").json()["sources"]
    assert [(each["kind"], each["source"], bool(each["last_answer"])) for each in sources] == [
        ("mail", "imaps://mail.example.org/bugs", True),
        ("mail", "https://lists.example.org/typo/", False),
        ("git", "local", True),
    ]
    samples = samples_in(client.get("/metrics").text)
    assert samples["bugarchive_source_last_answer_age_seconds", "git", "local"] // DAY == 3
    assert (samples["bugarchive_ok",], samples["bugarchive_unfolded_bugs",]) == (1, 0)


def test_request_times_go_by_route_and_keep_nothing_that_was_typed(archive, client):
    count = ("bugarchive_request_seconds_count", "bug", "404")
    before = samples_in(client.get("/metrics").text).get(count, 0)
    for path in ("/bugs/424242", "/bugs/424243", "/secret-word"):
        client.get(path)
    text = client.get("/metrics").text
    assert samples_in(text)[count] == before + 2
    assert "secret-word" not in text and "/bugs/" not in text


@pytest.mark.parametrize(
    ("reached", "mail", "is_said"), [(None, 9, False), (1, 9, False), (5, 1, False), (5, 9, True)]
)
def test_pages_say_when_the_list_was_last_heard_days_ago(archive, client, reached, mail, is_said):
    archive.add(Thread(1, "Melts").file(f"{days_ago(mail):%F}", "Hot."))
    if reached:
        FollowedSource.objects.create(url="https://lists.example.org/", reached=days_ago(reached))
    for path in ("/", "/bugs/1", "/match"):
        assert (f"its list since {days_ago(5):%-d %b %Y}" in client.get(path).text) == is_said
