"""Mail as it was sent, and the list of mail that gave no bug."""

import re

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.archive.models import Bug, Message, Outcome
from bugarchive.archive.queries.lookup import NotFound
from bugarchive.bugmail import read_headers, read_original
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.bugmail.notification import GCC_TRACKER
from bugarchive.links import list_archive_url
from bugarchive.web.pages.sender_html import SANDBOX, SANDBOX_POLICY, clean_html

MESSAGES_A_PAGE = 50
MAX_TEXT_LENGTH = 1_000_000
# The other headers of a subscriber's copy tell who received it, and through which machines.
PUBLIC_HEADER = re.compile(r"from|subject|date|x-bugzilla-(?!watch|reason).*", re.IGNORECASE)
# Bugzilla's account mail holds a link that resets the password.
ACCOUNT_TOKEN = re.compile(r"token\.cgi\?[^\s\"<]+")


@require_safe
def unread_page(request: HttpRequest) -> HttpResponse:
    unread = Message.objects.filter(bug_key=None).order_by("-pk")
    only_failed = request.GET.get("only") == "failed"
    chosen = unread.filter(outcome=Outcome.FAILED) if only_failed else unread
    page = Paginator(chosen, MESSAGES_A_PAGE).get_page(request.GET.get("page"))
    rows = [(message, read_headers(message.content)) for message in page]
    context = {"page": page, "rows": rows, "only_failed": only_failed, "failed": Outcome.FAILED}
    return render(request, "pages/unread.html", context)


@require_safe
def message_page(request: HttpRequest, content_hash: str) -> HttpResponse:
    message = _find(content_hash)
    original, summary = read_original(message.content), read_headers(message.content)
    bug = Bug.objects.filter(key=message.bug_key).first() if message.bug_key else None
    message_id = next(iter(summary.message_ids), None)
    is_on_list = message_id and bug and bug.tracker == GCC_TRACKER and not bug.is_invented
    context = {
        "message": message,
        "bug": bug,
        "subject": summary.subject,
        "message_id": message_id,
        "list_url": list_archive_url(message_id) if message_id and is_on_list else None,
        "headers": [pair for pair in original.headers if PUBLIC_HEADER.fullmatch(pair[0])],
        "text": _made_public(original.text[:MAX_TEXT_LENGTH]),
        "is_cut": len(original.text) > MAX_TEXT_LENGTH,
        "attachments": original.attachments,
        "sandbox": SANDBOX,
        "has_html": bool(original.html),
    }
    return render(request, "pages/message.html", context)


@require_safe
def html_part(request: HttpRequest, content_hash: str) -> HttpResponse:
    if not (html := read_original(_find(content_hash).content).html):
        raise NotFound("this message has no HTML part")
    page = render(request, "pages/sender_html.html", {"cleaned": clean_html(html, _made_public)})
    page["Content-Security-Policy"] = SANDBOX_POLICY
    page["X-Frame-Options"] = "SAMEORIGIN"
    return page


def _find(content_hash: str) -> Message:
    if message := Message.objects.filter(digest=bytes.fromhex(content_hash)).first():
        return message
    raise NotFound("the archive holds no message with this content hash")


def _made_public(text: str) -> str:
    return ACCOUNT_TOKEN.sub("token.cgi?hidden", hide_addresses(text))
