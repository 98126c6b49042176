"""The page behind a count: exactly its bugs, as they stood."""

from collections.abc import Iterable, Sequence
from typing import Any

from django.core.paginator import Page, Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from bugarchive.archive.queries.lookup import known_tracker
from bugarchive.errors import UserError
from bugarchive.reports.digest.lines import Line, plain_lines
from bugarchive.reports.digest.weekly import Part
from bugarchive.reports.known_values import check_value
from bugarchive.reports.open_regressions import ALL_BRANCHES, NO_BRANCH, OpenRegressions
from bugarchive.reports.past import SpanRow, read_priority, states_of
from bugarchive.reports.wording.document import UNKNOWN_STATE, DigestEntry, entries_of
from bugarchive.reports.wording.phrases import branch_name

BUGS_A_PAGE = 100


def tracker_of(request: HttpRequest) -> str:
    return known_tracker(request.GET.get("tracker"))


def cell_of(request: HttpRequest) -> tuple[str, str | None, bool]:
    """The cell of the branch table that is asked for: its branch, priority and known state."""
    if (branch := request.GET.get("branch") or ALL_BRANCHES) not in (ALL_BRANCHES, NO_BRANCH):
        check_value("regression", branch)
    if (state := request.GET.get("state") or "open") not in ("open", UNKNOWN_STATE):
        raise UserError(f"the state must be open or {UNKNOWN_STATE}")
    return branch, read_priority(request.GET.get("priority")), state != UNKNOWN_STATE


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
    branch, priority, is_known = cell_of(request)
    rows = regressions.counted(branch, priority, is_known=is_known)
    which = [branch_name(branch, tracker)] * (branch != ALL_BRANCHES)
    which += [f"priority {priority}"] * bool(priority)
    title = ", ".join(["Open regressions" if is_known else "Regressions of unknown state", *which])
    return list_rows(request, rows, tracker, title=title, **context)
