"""Subscribing on the site: a request, one confirmation mail, and its answer.

Anyone can type any address, so nothing here may let one person pester another, or learn who reads
the digest. The limits are counted in the database, which all workers and hosts share.
"""

import re
from dataclasses import asdict
from datetime import datetime, timedelta
from hashlib import sha256

from django.conf import settings
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from bugarchive.archive.models import Archive
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.errors import UserError
from bugarchive.reports.mailing.letter import confirmation_mail
from bugarchive.reports.mailing.signed_links import Purpose, signed_row
from bugarchive.reports.mailing.smtp import MailServer, NotSent
from bugarchive.reports.mailing.subscriptions import read_address, subscribe
from bugarchive.reports.models import DigestChoice, Subscription, SubscriptionRequest

LINK_LASTS = timedelta(days=7)
LIMIT_PERIOD = timedelta(hours=1)
MOST_REQUESTS_A_CLIENT = 10
MOST_CONFIRMATIONS = 200
MOST_REQUESTS_OFFERED = 5
MOST_SUBSCRIPTIONS = 50
# No quotes, and none of the "%" and "!" by which an address can be routed on to another.
PLAIN_ADDRESS = re.compile(r"[a-z0-9._+'=-]{1,64}@(?:[a-z0-9-]{1,63}\.){1,8}[a-z0-9-]{2,63}")
IGNORING_DOTS = ("gmail.com", "googlemail.com")


class TooManyRequests(UserError):
    """A limit was reached that says nothing of the address."""


def can_subscribe_on_site() -> bool:
    return bool(settings.SUBSCRIBE_ON_SITE)


def request_subscription(typed_address: str, choice: DigestChoice, client: str) -> None:
    """Mail a confirmation, unless one is unanswered. The caller cannot tell which it was.

    `choice` must have been `checked`. Raises NotSent if the mail server does not take the mail.
    """
    if not PLAIN_ADDRESS.fullmatch(address := read_address(typed_address)):
        raise UserError("give a plain e-mail address, such as ada@example.org")
    server, request = MailServer(), _record(address, choice, client)
    if request.is_mailed:
        try:
            server.send(confirmation_mail(request, LINK_LASTS.days))
        except NotSent:
            void = SubscriptionRequest.objects.filter(pk=request.pk)
            void.update(is_mailed=False, is_answered=True)
            raise


def request_for(token: str) -> SubscriptionRequest:
    request = signed_row(SubscriptionRequest, token, Purpose.CONFIRM)
    if not request or request.asked < timezone.now() - LINK_LASTS:
        raise NotFound(f"this link is cut off, or more than {LINK_LASTS.days} days old: ask again")
    return request


def offered_by(link: SubscriptionRequest) -> list[SubscriptionRequest]:
    """The link's own request, and those for its address that got no mail because of it."""
    unanswered = SubscriptionRequest.objects.filter(
        address=link.address, is_answered=False, pk__gte=link.pk
    )
    first_of_each: dict[DigestChoice, SubscriptionRequest] = {}
    for request in [] if link.is_answered else unanswered.order_by("pk"):
        first_of_each.setdefault(request.choice, request)
    # Those of whoever asked first cannot be crowded out by a stranger's.
    own_first = sorted(first_of_each.values(), key=lambda each: each.client != link.client)
    return own_first[:MOST_REQUESTS_OFFERED]


def confirm(link: SubscriptionRequest, handles: list[str]) -> list[Subscription]:
    """Subscribe to the offered requests that were ticked. A link does this only once."""
    with transaction.atomic():
        _queue_behind_others()
        link.refresh_from_db()
        ticked = [request for request in offered_by(link) if request.handle in handles]
        held = Subscription.objects.filter(address=link.address).count()
        if ticked and held + len(ticked) > MOST_SUBSCRIPTIONS:
            raise UserError(
                f"an address can have {MOST_SUBSCRIPTIONS} subscriptions: end some first"
            )
        if ticked:
            SubscriptionRequest.objects.filter(address=link.address).update(is_answered=True)
        return [subscribe(link.address, request.choice)[0] for request in ticked]


def forget_old_requests() -> None:
    SubscriptionRequest.objects.filter(asked__lt=timezone.now() - LINK_LASTS).delete()


def _record(address: str, choice: DigestChoice, client: str) -> SubscriptionRequest:
    now, mailbox = timezone.now(), _mailbox(address)
    with transaction.atomic():
        salt = _queue_behind_others().uuid
        forget_old_requests()
        client = sha256(f"{salt} {client}".encode()).hexdigest()
        _check_limits(_recent(now), client)
        mailed = SubscriptionRequest.objects.filter(mailbox=mailbox, is_mailed=True)
        return SubscriptionRequest.objects.create(
            address=address,
            asked=now,
            mailbox=mailbox,
            client=client,
            is_mailed=not mailed.filter(is_answered=False).exists(),
            **asdict(choice),
        )


def _recent(now: datetime) -> QuerySet[SubscriptionRequest]:
    return SubscriptionRequest.objects.filter(asked__gt=now - LIMIT_PERIOD)


def _check_limits(recent: QuerySet[SubscriptionRequest], client: str) -> None:
    if recent.filter(client=client).count() >= MOST_REQUESTS_A_CLIENT:
        raise TooManyRequests(
            f"your network has made {MOST_REQUESTS_A_CLIENT} requests within an hour: try later"
        )
    if recent.filter(is_mailed=True).count() >= MOST_CONFIRMATIONS:
        raise TooManyRequests(
            "the site has mailed all the confirmations it may this hour: try later"
        )


def _queue_behind_others() -> Archive:
    """Counting and inserting must be one step. On SQLite, the transaction alone makes it one."""
    return Archive.objects.select_for_update().get()


def _mailbox(address: str) -> str:
    """ada+anything@example.org reaches Ada too, and so does a.da@gmail.com."""
    login, _, host = address.partition("@")
    login = login.partition("+")[0]
    return (
        f"{login.replace('.', '')}@{IGNORING_DOTS[0]}"
        if host in IGNORING_DOTS
        else f"{login}@{host}"
    )
