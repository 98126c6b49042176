"""Move subscriptions to another archive."""

import json
import re
from datetime import datetime

from django.db import IntegrityError, transaction

from bugarchive.archive.keys import tracker_host
from bugarchive.errors import UserError
from bugarchive.reports.mailing.subscriptions import read_address, with_deliveries
from bugarchive.reports.models import Delivery, Subscription
from bugarchive.reports.past_filter import tidy_query
from bugarchive.search.query import parse_query

HEXADECIMAL = re.compile(r"[0-9a-f]{10,64}")
EXPORT_FORMAT = "bugarchive-subscriptions-1"
EXPORTED_FIELDS = ("address", "query", "tracker", "handle", "secret")
LATER_FIELDS = ("gcc", "is_monthly", "skips_quiet")


def export_subscriptions() -> dict[str, object]:
    """With their secrets and what was sent: old links go on working, and nothing is sent again."""
    rows = [
        {
            **{name: getattr(each, name) for name in EXPORTED_FIELDS},
            # Left out where unset, so that an older archive can still import the file.
            **{name: value for name in LATER_FIELDS if (value := getattr(each, name))},
            "sent": {d.edition: d.sent.isoformat() for d in each.deliveries.all() if d.sent},
        }
        for each in with_deliveries()
    ]
    return {"format": EXPORT_FORMAT, "subscriptions": rows}


def import_subscriptions(content: bytes) -> tuple[int, int]:
    """All or none. Returns how many were read, and how many of those were new."""
    try:
        document = json.loads(content)
        if document["format"] != EXPORT_FORMAT:
            raise ValueError(document["format"])
        with transaction.atomic():
            added = [_import_one(**row) for row in document["subscriptions"]]
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, IntegrityError):
        raise UserError("that is not a file from bugarchive subscriptions --export") from None
    return len(added), sum(added)


def _import_one(
    address: str,
    query: str,
    tracker: str,
    handle: str,
    secret: str,
    sent: dict[str, str],
    gcc: str = "",
    is_monthly: bool = False,
    skips_quiet: bool = False,
) -> bool:
    if not (HEXADECIMAL.fullmatch(handle) and HEXADECIMAL.fullmatch(secret)):
        raise ValueError(handle)
    parse_query(query)
    subscription, is_new = Subscription.objects.get_or_create(
        address=read_address(address),
        query=tidy_query(query),
        tracker=tracker_host(tracker) if tracker else "",
        gcc=tidy_query(gcc),
        is_monthly=is_monthly is True,
        defaults={"handle": handle, "secret": secret, "skips_quiet": skips_quiet is True},
    )
    for edition, when in sent.items():
        moment = datetime.fromisoformat(when).astimezone()
        times = {"due": moment, "sent": moment}
        Delivery.objects.update_or_create(times, subscription=subscription, edition=edition)
    return is_new
