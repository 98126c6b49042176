"""Who gets the digest by mail, and what they were sent. No mail can give these rows again."""

import secrets
from dataclasses import dataclass

from django.db import models


def new_handle() -> str:
    return secrets.token_hex(5)


def new_secret() -> str:
    return secrets.token_hex(16)


@dataclass(frozen=True, slots=True)
class DigestChoice:
    """Which digest somebody wants by mail. With `skips_quiet`, only when it has news."""

    query: str = ""
    tracker: str = ""
    gcc: str = ""
    is_monthly: bool = False
    skips_quiet: bool = False

    @property
    def words(self) -> str:
        """As in "the weekly digest for GCC 14.2 of component:c++"."""
        parts = (
            f"the {'monthly' if self.is_monthly else 'weekly'} digest",
            self.gcc and f"for GCC {self.gcc}",
            f"of {self.query or 'all regressions'}",
            self.tracker and f"on {self.tracker}",
        )
        return " ".join(filter(None, parts)) + ", only when it has news" * self.skips_quiet


class Wish(models.Model):
    """One address's choice of one digest. `tracker` is "" for the default one, `gcc` for none.

    `handle` names the row in a link, which is signed with `secret`: servers that share a database
    have a key each.
    """

    address = models.TextField()
    query = models.TextField()
    tracker = models.TextField()
    gcc = models.TextField(default="")
    is_monthly = models.BooleanField(default=False)
    skips_quiet = models.BooleanField(default=False)
    handle = models.TextField(unique=True, default=new_handle)
    secret = models.TextField(default=new_secret)

    class Meta:
        abstract = True

    @property
    def choice(self) -> DigestChoice:
        return DigestChoice(self.query, self.tracker, self.gcc, self.is_monthly, self.skips_quiet)


class Subscription(Wish):
    """A wish that is in force."""

    class Meta:
        constraints = [
            models.UniqueConstraint(
                fields=["address", "query", "tracker", "gcc", "is_monthly"], name="subscribed_once"
            )
        ]


class EndedSubscription(Wish):
    """Kept for a while, so that the links in old mail can say what was ended."""

    ended = models.DateTimeField()


class SubscriptionRequest(Wish):
    """A wish that somebody typed into the site, and that counts against the limits.

    `mailbox` is the address less what does not change who gets the mail, and `client` a hash of
    where the request came from. `is_mailed` says that a confirmation with its link went out.
    """

    asked = models.DateTimeField(db_index=True)
    mailbox = models.TextField(db_index=True)
    client = models.TextField()
    is_mailed = models.BooleanField(default=False)
    is_answered = models.BooleanField(default=False)


class Delivery(models.Model):
    """One digest for one subscription. It is owed until `sent`, and a run holds it by `claimed`."""

    subscription = models.ForeignKey(Subscription, models.CASCADE, related_name="deliveries")
    edition = models.TextField()
    due = models.DateTimeField()
    claimed = models.DateTimeField(null=True)
    sent = models.DateTimeField(null=True)
    error = models.TextField(default="")

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["subscription", "edition"], name="delivered_once")
        ]
