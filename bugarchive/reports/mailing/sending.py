"""Send each subscriber each digest once, however many runs there are and whichever fail.

A run first records what is owed, and then writes all its letters from one state of the archive. It
claims one delivery at a time with a single UPDATE, which only one run can win, and talks to the
mail server outside any transaction. A digest stays owed until the archive has all of its mail.
"""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from datetime import timedelta
from functools import cache

from django.db import transaction
from django.db.models import Q, QuerySet
from django.utils import timezone

from bugarchive.archive.queries.lookup import chosen_tracker
from bugarchive.archive.storage.isolation import consistent_reads
from bugarchive.errors import UserError
from bugarchive.gcc.versions import users_version
from bugarchive.reports.digest.covering import Covered, Covering, covering_of, is_ingest_under_way
from bugarchive.reports.digest.selection import digest_name, digest_named
from bugarchive.reports.digest.undated import UNDATED
from bugarchive.reports.digest.weekly import latest_period
from bugarchive.reports.mailing.confirming import forget_old_requests
from bugarchive.reports.mailing.letter import Letter, digest_mail, letter_of
from bugarchive.reports.mailing.smtp import MailServer, NotSent, Unreachable
from bugarchive.reports.mailing.subscriptions import forget_long_ended
from bugarchive.reports.models import Delivery, Subscription
from bugarchive.reports.past import mail_dates
from bugarchive.reports.weeks import CalendarPeriod, Month, Week, period_named

# A claim this old is of a run that was killed.
CLAIM_LASTS = timedelta(minutes=15)
# An older digest is no longer news, and a dead address must not collect them for ever.
RETRIED_FOR = timedelta(weeks=4)
# Each try at a server that does not answer takes the whole time-out.
MOST_TRIES_UNREACHABLE = 3
SECONDS_FOR_AN_INGEST = 60
SECONDS_FOR_A_SAMPLE = 3
SECONDS_BETWEEN_LOOKS = 0.25
IN_PART = " so far"
UNDER_WAY = "An ingest has not finished. If none is running, run it again."


@dataclass(frozen=True, slots=True)
class Undelivered:
    """A mail that could not be sent, and that the next run tries again."""

    address: str
    edition: str
    reason: str


@dataclass
class Mailing:
    """What one run did. `already_sent` counts this edition only.

    `held` are being sent by another run, and `skipped` had no news for a reader who wants only
    that. `waiting` has the reason for each edition that could not be sent whole.
    """

    subscriptions: int = 0
    sent: int = 0
    already_sent: int = 0
    held: int = 0
    skipped: int = 0
    waiting: dict[str, str] = field(default_factory=dict)
    failures: list[Undelivered] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class _Errand:
    """What to do about one owed delivery: send `letter`, and keep it owed if there is a `lack`."""

    delivery: Delivery
    letter: Letter | UserError | None = None
    lack: str = ""
    is_sent_in_part: bool = False


def send_digests(asked: str | None) -> Mailing:
    """Sends the edition that was asked for, and any earlier one that is still owed."""
    server, mailing = MailServer(), Mailing()
    _record_what_is_owed(asked, mailing)
    forget_long_ended()
    forget_old_requests()
    _run_errands(_errands(Delivery.objects.all(), SECONDS_FOR_AN_INGEST), server, mailing)
    return mailing


def send_samples(subscriptions: Iterable[Subscription]) -> Mailing:
    """Sends new subscribers the latest digest that the archive has mail of, news or none."""
    server, mailing, keys = MailServer(), Mailing(), []
    for each in subscriptions:
        kind = _kind(each.is_monthly)
        edition = _edition(_sample_name(chosen_tracker(each.tracker), kind), kind)
        due = {"due": timezone.now()}
        keys.append(Delivery.objects.get_or_create(due, subscription=each, edition=edition)[0].pk)
    errands = _errands(Delivery.objects.filter(pk__in=keys), SECONDS_FOR_A_SAMPLE)
    for errand in errands:
        errand.delivery.subscription.skips_quiet = False
    _run_errands(errands, server, mailing)
    return mailing


def _sample_name(tracker: str, kind: type[CalendarPeriod]) -> str:
    if not (mail := mail_dates(tracker)):
        return UNDATED
    latest = latest_period(mail, kind)
    is_gap = covering_of(latest, tracker).covered is Covered.NOT_AT_ALL
    return str(kind.of(mail.last) if is_gap else latest)


def _record_what_is_owed(asked: str | None, mailing: Mailing) -> None:
    now, editions = timezone.now(), _editions(asked)
    with transaction.atomic():
        # Locked, so that nobody unsubscribes between this query and the insert. Everyone locks
        # subscriptions before deliveries, and in this order, or PostgreSQL would deadlock.
        due = [
            Delivery(subscription=each, edition=edition, due=now)
            for each in Subscription.objects.select_for_update().order_by("pk")
            if (edition := editions.get((each.tracker, each.is_monthly)))
        ]
        Delivery.objects.filter(sent=None, due__lt=now - RETRIED_FOR).delete()
        Delivery.objects.bulk_create(due, ignore_conflicts=True)
    sent = Delivery.objects.filter(sent__isnull=False, edition__in=set(editions.values()))
    done = set(sent.values_list("subscription", "edition"))
    mailing.subscriptions = len(due)
    mailing.already_sent = sum((each.subscription_id, each.edition) in done for each in due)


def _editions(asked: str | None) -> dict[tuple[str, bool], str]:
    """By a subscription's tracker and whether it is monthly. A week is for weekly readers alone."""
    name = asked and digest_name(asked, "")
    period = period_named(name) if name and name != UNDATED else None
    if period and period.start > timezone.now():
        raise UserError(f"{period} has not begun, so there is nothing to send")
    trackers = set(Subscription.objects.values_list("tracker", flat=True))
    return {
        (tracker, is_monthly): _edition(digest_name(name, chosen_tracker(tracker), kind), kind)
        for tracker in trackers
        for is_monthly in (False, True)
        for kind in [_kind(is_monthly)]
        if not period or isinstance(period, kind)
    }


def _kind(is_monthly: bool) -> type[CalendarPeriod]:
    return Month if is_monthly else Week


def _edition(name: str, kind: type[CalendarPeriod]) -> str:
    """What is sent once. Its first word names the digest."""
    return f"{name} after {kind.last_full()}" if name == UNDATED else name


def _errands(deliveries: QuerySet[Delivery], patience: float) -> list[_Errand]:
    """Half-way through an ingest, some bugs have a week's mail and others not yet."""
    owed = deliveries.filter(sent=None).exclude(edition__endswith=IN_PART).order_by("due", "pk")
    deadline = time.monotonic() + patience
    while True:
        with consistent_reads():
            found = list(owed.select_related("subscription"))
            if not (found and is_ingest_under_way()):
                return list(_write_letters(found))
        if time.monotonic() > deadline:
            return [_Errand(delivery, lack=UNDER_WAY) for delivery in found]
        time.sleep(SECONDS_BETWEEN_LOOKS)


def _write_letters(owed: list[Delivery]) -> Iterator[_Errand]:
    @cache
    def covering(name: str, tracker: str) -> Covering:
        if name == UNDATED:
            return Covering(Covered.FULLY)
        return covering_of(period_named(name), chosen_tracker(tracker))

    @cache
    def letter(name: str, tracker: str, query: str, gcc: str) -> Letter | UserError:
        try:
            host, version = chosen_tracker(tracker), users_version(gcc)
            return letter_of(digest_named(name, host, query, version, is_stored=True))
        except UserError as error:
            return error

    parts = Delivery.objects.filter(edition__in={each.edition + IN_PART for each in owed})
    sent_in_part = set(parts.exclude(sent=None).values_list("subscription", "edition"))
    for delivery in owed:
        name, reader = delivery.edition.split()[0], delivery.subscription
        has = covering(name, reader.tracker)
        is_repeat = bool(has.lack) and (reader.pk, name + IN_PART) in sent_in_part
        if has.covered is Covered.NOT_AT_ALL or is_repeat:
            yield _Errand(delivery, lack=has.lack, is_sent_in_part=is_repeat)
        else:
            yield _Errand(
                delivery, letter(name, reader.tracker, reader.query, reader.gcc), has.lack
            )


def _run_errands(errands: list[_Errand], server: MailServer, mailing: Mailing) -> None:
    unreachable: list[Unreachable] = []
    for errand in errands:
        if not (delivery := _claim(errand, mailing)):
            continue
        row, letter = Delivery.objects.filter(pk=delivery.pk), errand.letter
        try:
            if not isinstance(letter, Letter):
                raise NotSent(str(letter))
            if len(unreachable) >= MOST_TRIES_UNREACHABLE:
                raise unreachable[-1]
            server.send(digest_mail(letter, delivery))
        except NotSent as error:
            unreachable = [*unreachable, error] if isinstance(error, Unreachable) else []
            row.update(claimed=None, error=str(error))
            address = delivery.subscription.address
            mailing.failures.append(Undelivered(address, delivery.edition, str(error)))
        else:
            unreachable = []
            row.update(sent=timezone.now(), error="")
            mailing.sent += 1


def _claim(errand: _Errand, mailing: Mailing) -> Delivery | None:
    """The delivery that this run is to send for an errand: the whole edition, or its part."""
    delivery, now = errand.delivery, timezone.now()
    reader, row = delivery.subscription, Delivery.objects.filter(pk=delivery.pk, sent=None)
    is_unwanted = (
        isinstance(errand.letter, Letter) and errand.letter.is_quiet and reader.skips_quiet
    )
    if errand.lack:
        mailing.waiting[delivery.edition] = errand.lack
        row.update(error=errand.lack)
        mailing.already_sent += errand.is_sent_in_part
        if not errand.letter or is_unwanted or not (part := _part_of(delivery)):
            return None
        delivery, row = part, Delivery.objects.filter(pk=part.pk, sent=None)
    else:
        reader.deliveries.filter(edition=delivery.edition + IN_PART, sent=None).delete()
    if is_unwanted:
        # Not marked as sent: mail that comes late may still make news of it.
        mailing.skipped += row.delete()[0]
        return None
    is_claimed = row.filter(Q(claimed=None) | Q(claimed__lt=now - CLAIM_LASTS)).update(claimed=now)
    mailing.held += not is_claimed
    return delivery if is_claimed else None


def _part_of(whole: Delivery) -> Delivery | None:
    """A part is an edition of its own, so that it does not keep the whole from being sent."""
    with transaction.atomic():
        if not Subscription.objects.select_for_update().filter(pk=whole.subscription_id):
            return None
        return Delivery.objects.get_or_create(
            {"due": whole.due}, subscription=whole.subscription, edition=whole.edition + IN_PART
        )[0]
