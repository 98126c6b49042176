"""A digest as HTML that stands alone, and as a mail to one subscriber."""

from email.utils import parseaddr
from hashlib import sha256

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.urls import reverse

from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.reports.digest.selection import AnyDigest
from bugarchive.reports.mailing.subscriptions import unsubscribe_token
from bugarchive.reports.models import Delivery
from bugarchive.reports.wording.html import as_html
from bugarchive.reports.wording.layout import document_of
from bugarchive.reports.wording.text import as_text

LONGEST_SUBJECT = 200


def compose(digest: AnyDigest, delivery: Delivery) -> EmailMessage:
    """No header holds anything that a bug's mail said."""
    document, site, subscription = document_of(digest), settings.PUBLIC_URL, delivery.subscription
    sender = parseaddr(settings.DEFAULT_FROM_EMAIL)[1]
    domain = sender.rpartition("@")[2].encode("idna").decode()
    # The same on a retry, so that a mailbox can drop the copy of a mail that did get through.
    identity = sha256(f"{subscription.secret} {delivery.edition}".encode()).hexdigest()[:24]
    headers = {
        "Message-ID": f"<digest-{identity}@{domain}>",
        "List-Id": f"<regression-digest.{domain}>",
        "Auto-Submitted": "auto-generated",
    }
    if site:
        link = site + reverse("unsubscribe", args=[unsubscribe_token(subscription)])
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    else:
        link = f"mailto:{sender}?subject=unsubscribe"
    message = EmailMultiAlternatives(
        subject=hide_addresses(document.title)[:LONGEST_SUBJECT],
        body=f"{as_text(document, site)}\n-- \nTo unsubscribe:\n{link}\n",
        to=[subscription.address],
        headers={**headers, "List-Unsubscribe": f"<{link}>"},
    )
    message.attach_alternative(as_html(document, site, link), "text/html")
    return message
