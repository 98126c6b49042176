"""Send each subscriber each digest once, however many runs there are and whichever fail.

A run first records what is owed. It then claims one delivery at a time with a single UPDATE, which
only one run can win, and talks to the mail server outside any transaction.
"""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import timedelta

from django.core.mail import EmailMessage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from bugarchive.archive.queries.lookup import chosen_tracker
from bugarchive.errors import UserError
from bugarchive.reports.digest.selection import AnyDigest, digest_name, digest_named
from bugarchive.reports.digest.undated import UNDATED
from bugarchive.reports.mailing.smtp import MailServer, NotSent, Unreachable
from bugarchive.reports.models import Delivery, Subscription
from bugarchive.reports.weeks import Week

# A claim this old is of a run that was killed.
CLAIM_LASTS = timedelta(minutes=15)
# An older digest is no longer news, and a dead address must not collect them for ever.
RETRIED_FOR = timedelta(weeks=4)
# Each try at a server that does not answer takes the whole time-out.
MOST_TRIES_UNREACHABLE = 3

Compose = Callable[[AnyDigest, Delivery], EmailMessage]


@dataclass(frozen=True, slots=True)
class Failure:
    address: str
    edition: str
    reason: str


@dataclass
class Mailing:
    """`already_sent` counts this edition only; `held` are being sent by another run."""

    subscriptions: int = 0
    sent: int = 0
    already_sent: int = 0
    held: int = 0
    failures: list[Failure] = field(default_factory=list)


def send_digests(asked: str | None, compose: Compose) -> Mailing:
    """Sends the edition that was asked for, and any earlier one that is still owed."""
    server, mailing = MailServer(), Mailing()
    _record_what_is_owed(asked, mailing)
    digests: dict[tuple[str, str, str], AnyDigest] = {}
    unreachable: list[Unreachable] = []
    owed = Delivery.objects.filter(sent=None).select_related("subscription")
    for delivery in list(owed.order_by("due", "pk")):
        if not _claim(delivery):
            mailing.held += 1
            continue
        subscription, row = delivery.subscription, Delivery.objects.filter(pk=delivery.pk)
        tracker = chosen_tracker(subscription.tracker)
        wanted = (delivery.edition.split()[0], tracker, subscription.query)
        try:
            if len(unreachable) >= MOST_TRIES_UNREACHABLE:
                raise unreachable[-1]
            if wanted not in digests:
                digests[wanted] = digest_named(*wanted)
            server.send(compose(digests[wanted], delivery))
        except (NotSent, UserError) as error:
            unreachable = [*unreachable, error] if isinstance(error, Unreachable) else []
            row.update(claimed=None, error=str(error))
            mailing.failures.append(Failure(subscription.address, delivery.edition, str(error)))
        else:
            unreachable = []
            row.update(sent=timezone.now(), error="")
            mailing.sent += 1
    return mailing


def _record_what_is_owed(asked: str | None, mailing: Mailing) -> None:
    now = timezone.now()
    trackers = Subscription.objects.values_list("tracker", flat=True).distinct()
    editions = {tracker: _edition(asked, tracker) for tracker in {"", *trackers}}
    with transaction.atomic():
        # Locked, so that nobody unsubscribes between this query and the insert. Everyone locks
        # subscriptions before deliveries, and in this order, or PostgreSQL would deadlock.
        current = Subscription.objects.filter(tracker__in=editions).select_for_update()
        due = [
            Delivery(subscription=each, edition=editions[each.tracker], due=now)
            for each in current.order_by("pk")
        ]
        Delivery.objects.filter(sent=None, due__lt=now - RETRIED_FOR).delete()
        Delivery.objects.bulk_create(due, ignore_conflicts=True)
    mailing.subscriptions = len(due)
    mailing.already_sent = sum(
        Delivery.objects.filter(subscription__tracker=t, edition=e, sent__isnull=False).count()
        for t, e in editions.items()
    )


def _edition(asked: str | None, tracker: str) -> str:
    """What is sent once. Its first word names the digest."""
    name = digest_name(asked, chosen_tracker(tracker))
    if name == UNDATED:
        return f"{name} after {Week.last_full()}"
    # A week that is sent before its end must not keep the whole one from being sent.
    return name if Week.named(name) <= Week.last_full() else f"{name} so far"


def _claim(delivery: Delivery) -> bool:
    now = timezone.now()
    is_free = Q(claimed=None) | Q(claimed__lt=now - CLAIM_LASTS)
    return bool(Delivery.objects.filter(is_free, pk=delivery.pk, sent=None).update(claimed=now))
