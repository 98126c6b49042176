"""Who gets the digest by mail, and what they were sent. No mail can give these rows again."""

import secrets

from django.db import models


def new_handle() -> str:
    return secrets.token_hex(5)


def new_secret() -> str:
    return secrets.token_hex(16)


class Subscription(models.Model):
    """One address's wish for one digest. `tracker` is "" for the default one.

    `handle` names the row in a link, which is signed with `secret`: servers that share a database
    have a key each.
    """

    address = models.TextField()
    query = models.TextField()
    tracker = models.TextField()
    handle = models.TextField(unique=True, default=new_handle)
    secret = models.TextField(default=new_secret)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["address", "query", "tracker"], name="subscribed_once")
        ]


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
