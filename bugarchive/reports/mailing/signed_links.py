"""The links in our mail. Holding one is the only proof of an address: there are no accounts."""

import hmac
from enum import StrEnum
from typing import TypeVar

from django.urls import reverse
from django.utils.crypto import constant_time_compare

from bugarchive.archive.queries.lookup import NotFound
from bugarchive.reports.models import EndedSubscription, Subscription, Wish

SIGNATURE_LENGTH = 24

Row = TypeVar("Row", bound=Wish)


class Purpose(StrEnum):
    """What a link allows, by the name of its route. No link can stand in for another."""

    UNSUBSCRIBE = "unsubscribe"
    MANAGE = "manage"
    CONFIRM = "confirm"


def signed_path(wish: Wish, purpose: Purpose) -> str:
    return reverse(purpose.value, args=[_token(wish, purpose)])


def signed_row(model: type[Row], token: str, purpose: Purpose) -> Row | None:
    """The row that a link names, if the link is whole."""
    row = model._default_manager.filter(handle=token.partition("-")[0]).first()
    return row if row and constant_time_compare(token, _token(row, purpose)) else None


def subscription_for(token: str, purpose: Purpose) -> Subscription | EndedSubscription:
    found = signed_row(Subscription, token, purpose) or signed_row(
        EndedSubscription, token, purpose
    )
    if not found:
        raise NotFound(
            "this link is of no subscription: it was ended long ago, or the link is cut off"
        )
    return found


def _token(wish: Wish, purpose: Purpose) -> str:
    # Links to unsubscribe were sent before there were others, and must go on working.
    signed = f"{wish.handle} {wish.address}" + f" {purpose}" * (purpose is not Purpose.UNSUBSCRIBE)
    signature = hmac.new(wish.secret.encode(), signed.encode(), "sha256").hexdigest()
    return f"{wish.handle}-{signature[:SIGNATURE_LENGTH]}"
