"""The page behind a count: exactly its bugs, as they stood."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bugarchive.archive.queries.lookup import chosen_tracker
from bugarchive.errors import UserError
from bugarchive.reports.digest.lines import Line, plain_lines
from bugarchive.reports.digest.weekly import Part
from bugarchive.reports.open_regressions import ALL_BRANCHES, OpenRegressions
from bugarchive.reports.past import OTHER_PRIORITY, PRIORITY_GROUPS, SpanRow, states_of
from bugarchive.reports.wording.document import UNKNOWN_STATE, DigestEntry, entries_of
from bugarchive.reports.wording.phrases import branch_name

BUGS_A_PAGE = 100


def tracker_of(request: HttpRequest) -> str:
    return chosen_tracker(request.GET.get("tracker"))


def priority_of(request: HttpRequest) -> str | None:
    priority = request.GET.get("priority") or None
    if priority not in (None, *PRIORITY_GROUPS):
        raise UserError(f"the priority must be one of P1 to P5, or {OTHER_PRIORITY}")
    return priority


def page_of(request: HttpRequest, items: Sequence[Any], size: int = BUGS_A_PAGE) -> "Page[Any]":
    return Paginator(items, size).get_page(request.GET.get("page"))


def entries_at(rows: Iterable[SpanRow], tracker: str) -> list[DigestEntry]:
    return entries_of(plain_lines(states_of(rows, tracker)), Part.OPEN_P1)


def list_lines(
    request: HttpRequest, lines: Sequence[Line], part: Part | None, **context: object
) -> HttpResponse:
    """A page of lines. `context` has its `title`, its `parent` report's and `parent_path`."""
    page = page_of(request, lines)
    entries = entries_of(page, part)
    return render(request, "reports/list.html", {**context, "page": page, "entries": entries})


def list_rows(
    request: HttpRequest, rows: Sequence[SpanRow], tracker: str, **context: object
) -> HttpResponse:
    page = page_of(request, rows)
    entries = entries_at(page, tracker)
    return render(request, "reports/list.html", {**context, "page": page, "entries": entries})


def list_regressions(
    request: HttpRequest, regressions: OpenRegressions, tracker: str, **context: object
) -> HttpResponse:
    branch, priority = request.GET.get("branch") or ALL_BRANCHES, priority_of(request)
    is_known = request.GET.get("state") != UNKNOWN_STATE
    rows = regressions.counted(branch, priority, is_known=is_known)
    which = [branch_name(branch, tracker)] * (branch != ALL_BRANCHES)
    which += [f"priority {priority}"] * bool(priority)
    title = ", ".join(["Open regressions" if is_known else "Regressions of unknown state", *which])
    return list_rows(request, rows, tracker, title=title, **context)
