"""The link at the foot of a mailed digest (RFC 8058)."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_http_methods

from bugarchive.reports.mailing.subscriptions import end_subscriptions, subscription_for
from bugarchive.reports.models import Subscription
from bugarchive.web.middleware import without_snapshot


@without_snapshot
@require_http_methods(["GET", "HEAD", "POST"])
def unsubscribe_page(request: HttpRequest, token: str) -> HttpResponse:
    """A GET only asks, since mail scanners follow every link."""
    subscription = subscription_for(token)
    if is_done := request.method == "POST":
        end_subscriptions(Subscription.objects.filter(pk=subscription.pk))
    context = {"subscription": subscription, "is_done": is_done}
    response = render(request, "reports/unsubscribe.html", context)
    response["Cache-Control"] = "no-store"
    return response
