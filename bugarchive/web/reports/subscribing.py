"""The pages on which people subscribe, confirm, change and unsubscribe.

Mail scanners open every link, so a GET only ever asks.
"""

import logging
import re
from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from ipaddress import IPv6Address, ip_address, ip_network
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect, QueryDict
from django.shortcuts import render
from django.views.decorators.csrf import csrf_protect
from django.views.decorators.http import require_http_methods

from bugarchive.errors import UserError
from bugarchive.reports.mailing import confirming
from bugarchive.reports.mailing.sending import send_samples
from bugarchive.reports.mailing.signed_links import Purpose, signed_path, subscription_for
from bugarchive.reports.mailing.smtp import NotSent
from bugarchive.reports.mailing.subscriptions import change_subscription, checked, end_subscriptions
from bugarchive.reports.models import DigestChoice, Subscription
from bugarchive.reports.paths import Paths
from bugarchive.web.middleware import status_of, without_snapshot

LARGEST_FORM = 32_000
ONE_BUG = re.compile(r"id:([0-9]{1,9})")
# One customer of a provider has at least this much of IPv6.
IPV6_CLIENT_BITS = 64
NOT_MAILED = "the mail server did not take the confirmation: check the address, or try later"

log = logging.getLogger(__name__)

Page = Callable[..., HttpResponse]


def private_form(view: Page) -> Page:
    """A page that writes, takes only a small form, and that no cache or crawler keeps."""

    @without_snapshot
    @require_http_methods(["GET", "HEAD", "POST"])
    @wraps(view)
    def guarded(request: HttpRequest, **arguments: str) -> HttpResponse:
        if int(request.META.get("CONTENT_LENGTH") or 0) > LARGEST_FORM:
            return render(request, "400.html", {"reason": "the form is too large"}, status=413)
        if any("\0" in value for _, values in request.POST.lists() for value in values):
            raise UserError("the form holds a NUL character")
        response = view(request, **arguments)
        response["Cache-Control"], response["X-Robots-Tag"] = "no-store", "noindex"
        return response

    return guarded


@private_form
@csrf_protect
def subscribe_page(request: HttpRequest) -> HttpResponse:
    """The form where the operator has switched it on, and always the feed."""
    is_on = confirming.can_subscribe_on_site()
    is_asking = is_on and request.method == "POST"
    typed = _choice(request.POST if is_asking else request.GET)
    context: dict[str, Any] = {"is_on": is_on, "choice": typed, "limits": confirming}
    context["address"], status = request.POST.get("address", ""), 200
    try:
        context |= _other_ways(checked(replace(typed, skips_quiet=False)))
        if is_asking:
            confirming.request_subscription(context["address"], checked(typed), _client(request))
            return render(request, "reports/subscribing/asked.html", {"limits": confirming})
    except confirming.TooManyRequests as error:
        context["reason"], status = error, 429
    except UserError as error:
        context["reason"], status = error, status_of(error)
    except NotSent as error:
        log.warning("A confirmation was not sent: %s", error)
        context["reason"], status = NOT_MAILED, 503
    return render(request, "reports/subscribing/form.html", context, status=status)


@private_form
@csrf_protect
def confirm_page(request: HttpRequest, token: str) -> HttpResponse:
    link = confirming.request_for(token)
    if request.method == "POST" and (
        made := confirming.confirm(link, request.POST.getlist("wish"))
    ):
        sample = "sent" if send_samples(made).sent else "later"
        path = f"{signed_path(made[0], Purpose.MANAGE)}?sample={sample}"
        return HttpResponseRedirect(path, status=303)
    context = {"link": link, "offered": confirming.offered_by(link)}
    return render(request, "reports/subscribing/confirm.html", context)


@private_form
@csrf_protect
def manage_page(request: HttpRequest, token: str) -> HttpResponse:
    """All subscriptions of the address to which the link was mailed."""
    address = subscription_for(token, Purpose.MANAGE).address
    own = Subscription.objects.filter(address=address).order_by("pk")
    context = {"address": address, "own": own, "is_on": confirming.can_subscribe_on_site()}
    if request.method != "POST":
        return render(request, "reports/subscribing/manage.html", context)
    action, chosen = request.POST.get("action"), own.filter(handle=request.POST.get("handle"))
    try:
        if action in ("end", "end-all"):
            end_subscriptions(chosen if action == "end" else own)
        elif action == "change" and context["is_on"] and (subscription := chosen.first()):
            change_subscription(subscription, checked(_choice(request.POST)))
        else:
            raise UserError("that subscription cannot be changed: it may have been ended")
    except UserError as error:
        context["reason"] = error
        return render(request, "reports/subscribing/manage.html", context, status=status_of(error))
    return HttpResponseRedirect(f"{request.path}?done={action}", status=303)


@private_form
def unsubscribe_page(request: HttpRequest, token: str) -> HttpResponse:
    """The link at a digest's foot. A mail provider's one click (RFC 8058) has no CSRF token."""
    subscription = subscription_for(token, Purpose.UNSUBSCRIBE)
    if request.method == "POST":
        end_subscriptions(Subscription.objects.filter(handle=subscription.handle))
    is_done = request.method == "POST" or not isinstance(subscription, Subscription)
    context = {"subscription": subscription, "is_done": is_done}
    return render(request, "reports/subscribing/unsubscribe.html", context)


def _choice(form: QueryDict) -> DigestChoice:
    return DigestChoice(
        query=form.get("q", "").strip(),
        tracker=form.get("tracker", "").strip(),
        gcc=form.get("gcc", "").strip(),
        is_monthly=form.get("every") == "month",
        skips_quiet=bool(form.get("skip-quiet")),
    )


def _other_ways(choice: DigestChoice) -> dict[str, str]:
    paths = Paths(choice.tracker or None, q=choice.query, gcc=choice.gcc)
    every = "month" if choice.is_monthly else None
    feed, preview = paths("digest-feed", every=every), paths("digests")
    ways = {"feed": feed, "feed_words": choice.words, "preview": preview}
    if choice.gcc and (watched := ONE_BUG.fullmatch(choice.query)):
        ways["answer_feed"] = paths("answer-feed", int(watched[1]), q=None)
    return ways


def _client(request: HttpRequest) -> str:
    """An https site stands behind a proxy, which names the client last. Others could be lied to."""
    peer = request.META.get("REMOTE_ADDR", "")
    forwarded = request.headers.get("X-Forwarded-For", "").rpartition(",")[2].strip()
    try:
        address = ip_address(forwarded if settings.PUBLIC_URL.startswith("https:") else peer)
    except ValueError:
        return str(peer)
    if isinstance(address, IPv6Address):
        return str(address.ipv4_mapped or ip_network((address, IPV6_CLIENT_BITS), strict=False))
    return str(address)
