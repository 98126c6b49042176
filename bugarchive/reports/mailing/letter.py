"""Our mail: a digest to one subscriber, and the request to confirm a subscription."""

from dataclasses import dataclass
from email.utils import make_msgid, parseaddr
from hashlib import sha256

from django.conf import settings
from django.core.mail import EmailMessage, EmailMultiAlternatives
from django.template.loader import render_to_string

from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.reports.digest.selection import AnyDigest
from bugarchive.reports.digest.weekly import Digest
from bugarchive.reports.mailing.signed_links import Purpose, signed_path
from bugarchive.reports.models import Delivery, SubscriptionRequest
from bugarchive.reports.wording.html import as_html, as_html_page
from bugarchive.reports.wording.layout import document_of
from bugarchive.reports.wording.text import as_text

LONGEST_SUBJECT = 200
# RFC 3834 and Exchange: no vacation notice is to come back.
AUTOMATIC = {"Auto-Submitted": "auto-generated", "X-Auto-Response-Suppress": "All"}


@dataclass(frozen=True, slots=True)
class Letter:
    """A digest written out once, for all who get it. It needs the archive no more."""

    title: str
    text: str
    html: str
    is_quiet: bool


def letter_of(digest: AnyDigest) -> Letter:
    document, site = document_of(digest), settings.PUBLIC_URL
    html = as_html(document, site, is_page=False)
    # Whoever gives a version and skips quiet digests wants the news for that version alone.
    yours = digest.yours if isinstance(digest, Digest) else None
    is_quiet = not yours.has_news if yours else digest.is_quiet
    return Letter(document.title, as_text(document, site), html, is_quiet)


def digest_mail(letter: Letter, delivery: Delivery) -> EmailMessage:
    """No header holds anything that a bug's mail said."""
    site, subscription = settings.PUBLIC_URL, delivery.subscription
    # The same on a retry, so that a mailbox can drop the copy of a mail that did get through.
    identity = sha256(f"{subscription.secret} {delivery.edition}".encode()).hexdigest()[:24]
    links = {"Unsubscribe": f"mailto:{_sender()}?subject=unsubscribe"}
    if site:
        links = {
            "Unsubscribe": site + signed_path(subscription, Purpose.UNSUBSCRIBE),
            "Manage your subscriptions": site + signed_path(subscription, Purpose.MANAGE),
        }
    headers = {
        **AUTOMATIC,
        "Message-ID": f"<digest-{identity}@{_domain()}>",
        "List-Id": f"<regression-digest.{_domain()}>",
        "List-Unsubscribe": f"<{links['Unsubscribe']}>",
    }
    # RFC 8058 allows one click with an https address only.
    if site.startswith("https:"):
        headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
    footer = "".join(f"To {words.lower()}:\n{link}\n" for words, link in links.items())
    message = EmailMultiAlternatives(
        subject=hide_addresses(letter.title)[:LONGEST_SUBJECT],
        body=f"{letter.text}\n-- \n{footer}",
        to=[subscription.address],
        headers=headers,
    )
    message.attach_alternative(as_html_page(letter.title, letter.html, links), "text/html")
    return message


def confirmation_mail(request: SubscriptionRequest, days: int) -> EmailMessage:
    """The same words for everybody: nothing that the requester typed is in it."""
    site = settings.PUBLIC_URL
    context = {"site": site, "link": site + signed_path(request, Purpose.CONFIRM), "days": days}
    return EmailMessage(
        subject="Confirm your subscription to the digest of GCC's regressions",
        body=render_to_string("reports/mail/confirmation.txt", context),
        to=[request.address],
        headers={**AUTOMATIC, "Message-ID": make_msgid(domain=_domain())},
    )


def _sender() -> str:
    return parseaddr(settings.DEFAULT_FROM_EMAIL)[1]


def _domain() -> str:
    return _sender().rpartition("@")[2].encode("idna").decode()
