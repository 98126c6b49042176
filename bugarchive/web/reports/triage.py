"""The triage lists."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from bugarchive.reports.digest.undated import count_undated
from bugarchive.reports.past import mail_dates
from bugarchive.reports.paths import Paths
from bugarchive.reports.triage import (
    TRIAGE_LISTS,
    Finding,
    Item,
    count_findings,
    items_of,
    triage_list,
)
from bugarchive.reports.wording.document import Count
from bugarchive.reports.wording.phrases import Remark, remark_on_item
from bugarchive.web.reports.listing import page_of, tracker_of

ITEMS_A_PAGE = 50


@dataclass(frozen=True, slots=True)
class ShownItem:
    """A line of a triage list, with the remark that says why it is listed."""

    item: Item
    remark: Remark


def shown_items(findings: Sequence[Finding]) -> list[ShownItem]:
    return [ShownItem(item, remark_on_item(item)) for item in items_of(findings)]


@require_safe
def triage_index(request: HttpRequest) -> HttpResponse:
    tracker = tracker_of(request)
    counts, paths = count_findings(tracker), Paths(tracker)
    context = {
        "lists": [
            (it, Count(counts[it.slug], paths("triage-list", it.slug))) for it in TRIAGE_LISTS
        ],
        "mail": mail_dates(tracker),
        "undated": count_undated(tracker),
        "json": paths("api:get_triage_lists"),
    }
    return render(request, "reports/triage.html", context)


@require_safe
def triage_page(request: HttpRequest, slug: str) -> HttpResponse:
    chosen, tracker = triage_list(slug), tracker_of(request)
    page, paths = page_of(request, chosen.find(tracker), ITEMS_A_PAGE), Paths(tracker)
    context = {
        "title": chosen.title,
        "advice": chosen.advice,
        "parent": "Triage",
        "parent_path": paths("triage"),
        "page": page,
        "items": shown_items(list(page)),
        "undated": count_undated(tracker),
        "json": paths("api:get_triage_list", slug),
    }
    return render(request, "reports/findings.html", context)
