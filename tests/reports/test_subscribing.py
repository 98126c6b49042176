"""Subscribing on the site, which must be useless for pestering others."""

import gzip
import re
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from functools import partial
from http.cookiejar import CookieJar
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import HTTPCookieProcessor, ProxyHandler, build_opener

import pytest
from django.db.models import F
from django.test import Client
from django.utils import timezone

from bugarchive.reports.mailing import confirming
from bugarchive.reports.models import Subscription, SubscriptionRequest
from bugarchive.reports.weeks import Week
from tests.reports.bugs import MONDAY, bookends, regression, run
from tests.support.postbox import SENDER, SITE, text_of


@pytest.fixture
def ask(archive, postbox, settings, client):
    """Posts the form, as the proxy passes it on."""
    settings.SUBSCRIBE_ON_SITE = True
    archive.add(regression(10, filed=MONDAY), bookends())

    def post(address="ada@example.org", via="192.0.2.1", **fields):
        headers = {"X-Forwarded-For": via}
        return client.post("/subscribe", {"address": address, **fields}, headers=headers)

    return post


def link_in(mail, folder):
    return re.search(rf"{SITE}(/{folder}/\S+)", text_of(mail))[1]


def confirm(client, mail):
    """Sends the form as it is ticked."""
    path = link_in(mail, "subscribe")
    return client.post(path, {"wish": re.findall(r'value="(\w+)" checked', client.get(path).text)})


def test_where_it_is_off_the_page_offers_the_feed(ask, postbox, settings, get):
    settings.SUBSCRIBE_ON_SITE = False
    assert 'href="/subscribe?q=component:c%2B%2B"' in get("/digests/", q="component:c++")
    assert 'href="/subscribe?q=frobbing"' in get("/search", q="frobbing")
    page = get("/subscribe", q="component:c++")
    assert 'href="/digests/feed.atom?q=component:c%2B%2B"' in page and 'name="address"' not in page
    ask()
    assert not postbox.mails and not SubscriptionRequest.objects.exists()


def test_a_link_subscribes_once_and_only_when_its_form_is_sent(ask, postbox, client):
    ask(q="frobbing OR buy-cheap-pills")
    (confirmation,) = postbox.mails
    assert "pills" not in confirmation.as_string() and "ada" not in text_of(confirmation)
    path = link_in(confirmation, "subscribe")
    assert "buy-cheap-pills" in client.get(path).text and client.head(path).status_code == 200
    assert client.post(path[:-1]).status_code == 404
    assert "Nobody is subscribed" in run("digest", "--send", "--week", "2026-W12")
    assert "on its way" in client.get(confirm(client, confirmation).url).text
    assert postbox.mails[1]["Subject"].startswith("GCC regressions, 2026-W")
    wishes = list(SubscriptionRequest.objects.values_list("handle", flat=True))
    run("unsubscribe", "ada@example.org")
    assert "Already confirmed" in client.post(path, {"wish": wishes}).text
    assert not Subscription.objects.exists() and len(postbox.mails) == 2


def test_the_sample_is_sent_also_where_the_last_full_week_has_no_mail(
    ask, postbox, client, archive
):
    archive.add(regression(11, filed=timezone.now()))
    ask()
    confirm(client, postbox.mails[0])
    assert postbox.mails[1]["Subject"].endswith(str(Week.of(timezone.now())))


def test_a_link_expires(ask, postbox, client):
    ask()
    SubscriptionRequest.objects.update(asked=F("asked") - timedelta(days=7, minutes=1))
    assert client.get(link_in(postbox.mails[0], "subscribe")).status_code == 404
    ask()
    assert len(postbox.mails) == 2 and SubscriptionRequest.objects.count() == 1


def test_a_mailbox_gets_one_confirmation_and_replies_tell_nothing(ask, postbox, client):
    run("subscribe", "bo@example.org")
    replies = [
        ask(q="component:c++"),
        ask(q="component:fortran"),
        ask("ADA@example.org", "192.0.2.2", q="spam"),
        ask("ada+1@example.org", "192.0.2.3"),
        ask("bo@example.org"),
        ask("c.y@gmail.com"),
        ask("cy@googlemail.com"),
    ]
    assert len({(reply.status_code, reply.content) for reply in replies}) == 1
    assert postbox.recipients == ["ada@example.org", "bo@example.org", "c.y@gmail.com"]
    confirm(client, postbox.mails[0])
    queries = Subscription.objects.filter(address="ada@example.org").values_list("query", flat=True)
    assert sorted(queries) == ["component:c++", "component:fortran"]


def test_a_client_and_the_site_have_their_limits(ask, postbox, settings, monkeypatch):
    def statuses(first, via):
        return [
            ask(f"r{n}@example.org", via.format(n)).status_code for n in range(first, first + 11)
        ]

    assert statuses(0, "10.0.0.{}, 2001:db8::1") == [200] * 10 + [429]
    assert ask("other@example.org", "2001:db8::2").status_code == 429
    # With no proxy in front, the header is the client's own invention.
    settings.PUBLIC_URL = "http://bugs.example.org"
    assert statuses(20, "192.0.2.{}") == [200] * 10 + [429]
    settings.PUBLIC_URL = SITE
    monkeypatch.setattr(confirming, "MOST_CONFIRMATIONS", 20)
    assert ask(via="192.0.2.99").status_code == 429 and len(postbox.mails) == 20


@pytest.mark.parametrize(
    "fields",
    [
        {"address": "ada@example.org\nBcc: eve@example.org"},
        {"address": "ada@example.org, eve@example.org"},
        {"address": '"buy pills"@example.org'},
        {"address": "eve%example.org@example.org"},
        {"address": "root@localhost"},
        {"address": ""},
        {"q": "priority:P9"},
        {"q": "id:10", "skip-quiet": "on"},
        {"q": "a\0b"},
        {"q": "x" * 40_000},
    ],
    ids=lambda fields: repr(fields)[:40],
)
def test_a_bad_form_sends_nothing(ask, postbox, fields):
    assert ask(**fields).status_code in (400, 413) and not postbox.mails


def test_a_confirmation_that_was_not_sent_can_be_asked_for_again(ask, postbox):
    postbox.refused = {"ada@example.org"}
    assert ask().status_code == 503
    postbox.refused = set()
    assert ask().status_code == 200 and len(postbox.mails) == 1


def test_forms_need_their_csrf_token_but_one_click_does_not(ask, postbox, client):
    ask()
    confirm(client, postbox.mails[0])
    stranger, (confirmation, sample) = Client(enforce_csrf_checks=True), postbox.mails
    for path in ("/subscribe", link_in(confirmation, "subscribe"), link_in(sample, "manage")):
        reply = stranger.post(path, {"address": "bo@example.org", "action": "end-all"})
        assert reply.status_code == 403 and "Nothing was changed" in reply.text
    path = link_in(sample, "unsubscribe")
    assert stranger.get(path.replace("unsubscribe", "manage")).status_code == 404
    assert stranger.post(path, {"List-Unsubscribe": "One-Click"}).status_code == 200
    for again in (stranger.get(path), stranger.post(path)):
        assert "You are unsubscribed" in again.text and "weekly digest of all" in again.text


def test_a_form_with_a_token_is_compressed_to_no_telling_length(ask, client):
    has_padding = {
        path: bool(client.get(path, headers={"accept-encoding": "gzip"}).content[3] & gzip.FNAME)
        for path in ("/subscribe", "/help")
    }
    assert has_padding == {"/subscribe": True, "/help": False}


def test_a_link_manages_the_subscriptions_of_its_address_alone(ask, postbox, client, settings):
    for address, query in (("ada", ""), ("ada", "frobbing"), ("bo", "")):
        run("subscribe", f"{address}@example.org", f"--query={query}")
    run("digest", "--send", "--week", "2026-W12")
    first, second, bos = Subscription.objects.order_by("pk").values_list("handle", flat=True)
    path = link_in(postbox.mails[0], "manage")

    def post(action, handle, **fields):
        return client.post(path, {"action": action, "handle": handle, **fields}).status_code

    assert post("change", first, q="component:c++", every="month") == 303
    assert post("change", second, q="component:c++", every="month") == 400
    assert post("change", second, q="component:cpp") == post("change", bos, q="x") == 400
    assert "The monthly digest of component:c++" in client.get(path).text
    settings.SUBSCRIBE_ON_SITE = False
    assert post("change", second, q="x") == 400
    assert post("end", bos) == post("end", first) == 303
    assert "has 1 subscription." in client.get(path).text
    assert post("end-all", "") == 303
    assert [each.handle for each in Subscription.objects.all()] == [bos]


def test_the_limits_hold_across_servers(installation, postbox, settings):
    installation.env |= {
        "EMAIL_URL": settings.EMAIL_URL,
        "BUGARCHIVE_FROM": SENDER,
        "BUGARCHIVE_URL": "http://127.0.0.1",
        "BUGARCHIVE_SUBSCRIBE": "on",
    }
    sites = [installation.serve(), installation.serve()]

    def post(sites, number):
        browser, url = (
            build_opener(ProxyHandler({}), HTTPCookieProcessor(CookieJar())),
            sites[number % 2],
        )
        with browser.open(f"{url}/subscribe") as form:
            token = re.search(r'csrfmiddlewaretoken" value="(\w+)', form.read().decode())[1]
        fields = urlencode({"address": "ada@example.org", "csrfmiddlewaretoken": token})
        try:
            reply = browser.open(f"{url}/subscribe", fields.encode())
        except HTTPError as error:
            reply = error
        with reply:
            return reply.status

    with ThreadPoolExecutor(6) as pool:
        statuses = sorted(pool.map(partial(post, sites), range(14)))
    assert statuses == [200] * 10 + [429] * 4 and len(postbox.mails) == 1
