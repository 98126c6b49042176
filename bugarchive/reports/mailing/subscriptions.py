"""Add, list, change and end subscriptions to the digest."""

from dataclasses import asdict, dataclass, replace
from datetime import timedelta

from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.db import IntegrityError, transaction
from django.db.models import Prefetch, QuerySet
from django.utils import timezone

from bugarchive.archive.queries.lookup import NotFound, known_tracker
from bugarchive.bugmail.addresses import read_identity
from bugarchive.errors import UserError
from bugarchive.gcc.versions import users_version
from bugarchive.reports.known_values import check_query, check_version
from bugarchive.reports.models import Delivery, DigestChoice, EndedSubscription, Subscription
from bugarchive.reports.past_filter import PastFilter, tidy_query
from bugarchive.search.query import Filter, parse_query

ENDED_ARE_KEPT = timedelta(days=90)


@dataclass(frozen=True, slots=True)
class Subscriber:
    """One subscription as the operator sees it.

    `owed` are the digests that could not be sent yet, each with the reason.
    """

    address: str
    query: str
    tracker: str | None
    gcc: str | None
    is_monthly: bool
    skips_quiet: bool
    last_sent: str | None
    owed: dict[str, str]


def checked(typed: DigestChoice) -> DigestChoice:
    """The choice as it is stored. Raises UserError if it could never have anything to say."""
    check_query(query := PastFilter(typed.query).query)
    tracker, version = known_tracker(typed.tracker), users_version(typed.gcc)
    check_version(version, tracker)
    if typed.skips_quiet and not version and is_watch_list(query):
        raise UserError("give your version of GCC: without it, only a regression's fix is news")
    gcc = version.label if version else ""
    return replace(typed, query=query, tracker=typed.tracker and tracker, gcc=gcc)


def is_watch_list(query: str) -> bool:
    node = parse_query(query)
    return isinstance(node, Filter) and node.field == "id"


def subscribe(address: str, choice: DigestChoice) -> tuple[Subscription, bool]:
    """The subscription, and whether it is a new one. `choice` must have been `checked`."""
    fields = asdict(choice)
    return Subscription.objects.update_or_create(
        {"skips_quiet": fields.pop("skips_quiet")}, address=read_address(address), **fields
    )


def change_subscription(subscription: Subscription, choice: DigestChoice) -> None:
    """Its links go on working, and a digest that was sent is not sent again."""
    try:
        with transaction.atomic():
            Subscription.objects.filter(pk=subscription.pk).update(**asdict(choice))
    except IntegrityError:
        raise UserError("you already have that subscription") from None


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
    now = timezone.now()
    with transaction.atomic():
        ended = list(subscriptions.select_for_update().order_by("pk"))
        # An import can bring back a subscription that was ended, under the same handle.
        EndedSubscription.objects.filter(handle__in=[each.handle for each in ended]).delete()
        EndedSubscription.objects.bulk_create(
            EndedSubscription(
                address=each.address,
                handle=each.handle,
                secret=each.secret,
                ended=now,
                **asdict(each.choice),
            )
            for each in ended
        )
        Subscription.objects.filter(pk__in=[each.pk for each in ended]).delete()
    return len(ended)


def forget_long_ended() -> None:
    EndedSubscription.objects.filter(ended__lt=timezone.now() - ENDED_ARE_KEPT).delete()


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
            each.gcc or None,
            each.is_monthly,
            each.skips_quiet,
            last_sent=next((d.edition for d in each.deliveries.all() if d.sent), None),
            owed={d.edition: d.error for d in each.deliveries.all() if not d.sent},
        )
        for each in with_deliveries()
    ]


def with_deliveries() -> list[Subscription]:
    latest_first = Prefetch("deliveries", Delivery.objects.order_by("-due", "-pk"))
    in_order = Subscription.objects.order_by("address", "query", "pk")
    return list(in_order.prefetch_related(latest_first))
