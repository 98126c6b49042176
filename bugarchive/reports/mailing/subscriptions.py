"""Add, list and end subscriptions to the digest."""

import hmac
from dataclasses import dataclass

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import transaction
from django.db.models import Prefetch, QuerySet
from django.utils.crypto import constant_time_compare

from bugarchive.archive.keys import tracker_host
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.bugmail.addresses import read_identity
from bugarchive.errors import UserError
from bugarchive.reports.models import Delivery, Subscription
from bugarchive.reports.past_filter import PastFilter, tidy_query

SIGNATURE_LENGTH = 24


@dataclass(frozen=True, slots=True)
class Subscriber:
    """`owed` are the digests that could not be sent yet, each with the reason."""

    address: str
    query: str
    tracker: str | None
    last_sent: str | None
    owed: dict[str, str]


def subscribe(address: str, query: str = "", tracker: str | None = None) -> bool:
    """Whether the subscription is a new one."""
    return Subscription.objects.get_or_create(
        address=read_address(address),
        query=PastFilter(query).query,
        tracker=tracker_host(tracker) if tracker else "",
    )[1]


def unsubscribe(address: str, query: str | None = None) -> int:
    """With no `query`, ends all of the address's subscriptions. Returns how many were ended."""
    address = read_address(address)
    found = Subscription.objects.filter(address=address)
    found = found if query is None else found.filter(query=tidy_query(query))
    if not (count := end_subscriptions(found)):
        which = "" if query is None else " with that query"
        raise NotFound(f"{address} has no subscription{which}: see bugarchive subscriptions")
    return count


def end_subscriptions(subscriptions: QuerySet[Subscription]) -> int:
    """Locked first: a run of --send may be adding a delivery that the cascade would miss."""
    with transaction.atomic():
        locked = subscriptions.select_for_update().order_by("pk").values_list("pk", flat=True)
        ended = list(locked)
        Subscription.objects.filter(pk__in=ended).delete()
    return len(ended)


def read_address(typed: str) -> str:
    """Takes `Name <address>` and the list's disguise too."""
    address = read_identity(typed).address
    try:
        validate_email(address)
    except ValidationError:
        address = ""
    if not address or not typed.strip().isprintable() or typed.count("@") > 1:
        raise UserError(f"{typed[:80]!r} is not one e-mail address")
    return address


def subscribers() -> list[Subscriber]:
    return [
        Subscriber(
            each.address,
            each.query,
            each.tracker or None,
            last_sent=next((d.edition for d in each.deliveries.all() if d.sent), None),
            owed={d.edition: d.error for d in each.deliveries.all() if not d.sent},
        )
        for each in with_deliveries()
    ]


def unsubscribe_token(subscription: Subscription) -> str:
    signed = f"{subscription.handle} {subscription.address}".encode()
    signature = hmac.new(subscription.secret.encode(), signed, "sha256").hexdigest()
    return f"{subscription.handle}-{signature[:SIGNATURE_LENGTH]}"


def subscription_for(token: str) -> Subscription:
    subscription = Subscription.objects.filter(handle=token.partition("-")[0]).first()
    if not subscription or not constant_time_compare(token, unsubscribe_token(subscription)):
        raise NotFound("this link is of no subscription: it has been ended, or the link is cut off")
    return subscription


def with_deliveries() -> list[Subscription]:
    latest_first = Prefetch("deliveries", Delivery.objects.order_by("-due", "-pk"))
    return list(Subscription.objects.order_by("address", "query").prefetch_related(latest_first))
