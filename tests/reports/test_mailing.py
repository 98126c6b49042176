import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from functools import partial

import pytest
from django.core.management import CommandError
from django.db import connection, connections, transaction
from django.utils import timezone

from bugarchive.reports.mailing import sending
from bugarchive.reports.mailing.letter import digest_mail
from bugarchive.reports.mailing.subscriptions import subscribe, unsubscribe
from bugarchive.reports.models import Delivery, DigestChoice, Subscription
from bugarchive.reports.weeks import Week, period_named
from tests.reports.bugs import MONDAY, bookends, regression, run
from tests.support.bugzilla import as_extract, write_mbox
from tests.support.installation import wait_until
from tests.support.postbox import SENDER, SITE

SEND = ("digest", "--send", "--week", "2026-W12")


@pytest.fixture
def subscribed(archive):
    archive.add(
        regression(10, filed=MONDAY, title="Bcc: eve@example.org <b>‘bold’</b>"),
        regression(11, filed=MONDAY, component="fortran"),
        bookends(),
    )
    subscribe("ada@example.org", DigestChoice())
    subscribe("bo@example.org", DigestChoice("component:fortran"))


def unsubscribe_path(mail):
    return mail["List-Unsubscribe"].strip("<> ").removeprefix(SITE)


def test_each_gets_their_own_digest_once(subscribed, postbox):
    assert "2 sent" in run(*SEND)
    assert "0 sent, 2 already sent" in run(*SEND)
    ada, bo = postbox.mails
    assert ada["Subject"] == "GCC regressions, 2026-W12"
    assert bo["Subject"] == "GCC regressions, 2026-W12 (component:fortran)"
    text, html = (ada.get_body((kind,)).get_content() for kind in ("plain", "html"))
    assert "<b>‘bold’</b>" in text
    assert max(map(len, text.splitlines())) <= 72
    assert "&lt;b&gt;‘bold’" in html
    assert f'href="{SITE}/bugs/10"' in html
    assert ada["Bcc"] is None
    assert "bold" not in bo.get_body(("plain",)).get_content()


def test_one_click_unsubscribes_and_a_get_only_asks(subscribed, postbox, client, settings):
    run(*SEND)
    mail = postbox.mails[0]
    assert mail["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    path = unsubscribe_path(mail)
    settings.SECRET_KEY = "that of another server on the same database"
    assert b"Unsubscribe?" in client.get(path).content
    for forged in (path[:-1], path.rpartition("-")[0], f"{path}é"):
        assert client.post(forged).status_code == 404
    assert Subscription.objects.count() == 2
    assert client.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    assert [each.address for each in Subscription.objects.all()] == ["bo@example.org"]


def test_a_refusal_stops_nobody_else_and_is_retried_even_a_week_later(subscribed, postbox):
    postbox.refused = {"ada@example.org"}
    with pytest.raises(CommandError, match="1 not sent"):
        run(*SEND)
    assert postbox.recipients == ["bo@example.org"]
    assert "owed 2026-W12: refused with 550 No such user" in run("subscriptions")
    postbox.refused = set()
    run("digest", "--send", "--week", "2026-W13")
    to_ada = [mail["Subject"][-3:] for mail in postbox.mails if mail["To"] == "ada@example.org"]
    assert (to_ada, len(postbox.mails)) == (["W12", "W13"], 4)


def test_a_server_that_is_down_is_tried_again(subscribed, postbox, settings):
    working = settings.EMAIL_URL
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        settings.EMAIL_URL = f"smtp://127.0.0.1:{deaf.getsockname()[1]}"
        with pytest.raises(CommandError, match="2 not sent"):
            run(*SEND)
    settings.EMAIL_URL = working
    assert "2 sent" in run(*SEND)


def test_a_server_that_hangs_up_after_taking_the_mail_has_it(subscribed, postbox):
    postbox.hangs_up = True
    assert "2 sent" in run(*SEND)


def test_the_claim_of_a_killed_run_runs_out(subscribed, postbox):
    now = timezone.now()
    for subscription, minutes in zip(Subscription.objects.order_by("pk"), (1, 20), strict=True):
        claimed = now - timedelta(minutes=minutes)
        Delivery.objects.create(
            subscription=subscription, edition="2026-W12", due=now, claimed=claimed
        )
    assert "1 left to another run" in run(*SEND)
    assert postbox.recipients == ["bo@example.org"]


def test_a_slow_run_skips_what_another_has_sent_meanwhile(subscribed, postbox, monkeypatch):
    def overtaken(letter, delivery):
        long_ago = timezone.now() - timedelta(hours=1)
        Delivery.objects.exclude(pk=delivery.pk).update(claimed=long_ago, sent=long_ago)
        return digest_mail(letter, delivery)

    monkeypatch.setattr(sending, "digest_mail", overtaken)
    run(*SEND)
    assert postbox.recipients == ["ada@example.org"]


def test_a_week_sent_early_is_sent_again_when_whole(subscribed, postbox, monkeypatch):
    for last_full in ("2026-W11", "2026-W12"):
        monkeypatch.setattr(Week, "last_full", partial(period_named, last_full))
        assert "2 sent" in run(*SEND)
        assert "0 sent" in run(*SEND)


def test_a_digest_owed_for_over_four_weeks_is_dropped(subscribed, postbox):
    for subscription, days in zip(Subscription.objects.order_by("pk"), (27, 29), strict=True):
        due = timezone.now() - timedelta(days=days)
        Delivery.objects.create(subscription=subscription, edition="2026-W08", due=due)
    run(*SEND)
    assert postbox.recipients == ["ada@example.org", "ada@example.org", "bo@example.org"]


def test_two_runs_at_once_send_nothing_twice(installation, postbox, settings, tmp_path):
    installation.env |= {"EMAIL_URL": settings.EMAIL_URL, "BUGARCHIVE_FROM": SENDER}
    installation.run("ingest", write_mbox(tmp_path / "in.mbox", regression(10, filed=MONDAY).mails))
    addresses = [f"reader{number}@example.org" for number in range(8)]
    calling = "from django.core.management import call_command"
    script = f"{calling}\nfor each in {addresses}: call_command('subscribe', each)"
    installation.run("shell", "--no-imports", "-c", script)
    postbox.seconds_a_mail = 0.2
    with ThreadPoolExecutor() as pool:
        runs = list(pool.map(lambda _: installation.json(*SEND), range(2)))
    assert sum(each["sent"] for each in runs) == len(addresses)
    assert postbox.recipients == addresses


def test_an_undated_archive_sends_its_own_digest(archive, postbox):
    archive.add(as_extract(regression(10).mails[0]))
    subscribe("ada@example.org", DigestChoice())
    assert "undated digest was sent" in run("digest", "--send")
    run("digest", "--send")
    (mail,) = postbox.mails
    assert "None of the archive's mail has a date" in mail.get_body(("plain",)).get_content()


@pytest.mark.parametrize(
    ("setting", "value", "words"),
    [
        ("EMAIL_URL", "", "set EMAIL_URL"),
        ("EMAIL_URL", "mail.example.org", "EMAIL_URL must look like"),
        ("EMAIL_URL", "smtp://127.0.0.1:port", "EMAIL_URL must look like"),
        ("DEFAULT_FROM_EMAIL", "", "set BUGARCHIVE_FROM"),
    ],
)
def test_missing_settings_are_named(subscribed, postbox, settings, setting, value, words):
    setattr(settings, setting, value)
    with pytest.raises(CommandError, match=words):
        run(*SEND)
    assert not Delivery.objects.exists()


def test_subscribing_and_unsubscribing(archive):
    assert "is now subscribed" in run("subscribe", "Ada Quill <Ada@example.org>")
    assert "already" in run("subscribe", "ada at example dot org")
    run("subscribe", "ada@example.org", "--query", "component:c++")
    assert run("subscriptions").count("ada@example.org") == 2
    assert "1 subscription ended" in run("unsubscribe", "ada@example.org", "--query=component:c++")
    run("unsubscribe", "ada@example.org")
    assert "Nobody" in run("subscriptions")
    for arguments in (
        ("unsubscribe", "ada@example.org"),
        ("subscribe", "ada"),
        ("subscribe", "ada@example.org\nBcc: eve@example.org"),
        ("subscribe", "ada@example.org, Bo <bo@example.org>"),
        ("subscribe", "ada@example.org", "--query", "priority:P9"),
    ):
        with pytest.raises(CommandError):
            run(*arguments)
    assert not Subscription.objects.exists()


def test_moved_subscriptions_keep_their_links_and_history(subscribed, postbox, client, tmp_path):
    run(*SEND)
    moved = tmp_path / "moved.json"
    exported = run("subscriptions", "--export")
    Subscription.objects.all().delete()
    moved.write_text(exported.replace('"secret"', '"x"').replace('"x"', '"secret"', 1))
    with pytest.raises(CommandError, match="not a file from"):
        run("subscriptions", "--import", str(moved))
    assert not Subscription.objects.exists()
    moved.write_text(exported, encoding="utf-16")
    assert "2 added" in run("subscriptions", "--import", str(moved))
    assert "0 added" in run("subscriptions", "--import", str(moved))
    assert "0 sent" in run(*SEND)
    assert client.get(unsubscribe_path(postbox.mails[0])).status_code == 200


@pytest.mark.on_postgresql
@pytest.mark.django_db(transaction=True)
def test_unsubscribing_while_a_run_records_what_is_owed():
    subscribe("ada@example.org", DigestChoice())

    def leave():
        with closing(connections["default"]):
            return unsubscribe("ada@example.org")

    def is_waiting():
        with connection.cursor() as cursor:
            cursor.execute("SELECT 1 FROM pg_locks WHERE NOT granted")
            return cursor.fetchone()

    with ThreadPoolExecutor() as pool, transaction.atomic():
        held = Subscription.objects.select_for_update().get()
        leaving = pool.submit(leave)
        wait_until(is_waiting)
        Delivery.objects.create(subscription=held, edition="2026-W12", due=timezone.now())
    assert leaving.result() == 1
    assert not Delivery.objects.exists()
