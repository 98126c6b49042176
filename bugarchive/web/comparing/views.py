"""The page that compares two versions, its CSV file, and a release's page."""

from collections import Counter
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.coverage import coverage
from bugarchive.errors import UserError
from bugarchive.reports.comparison import (
    LIST_TITLES,
    ComparedList,
    Comparison,
    Narrowing,
    Stretches,
    compare_versions,
    kind_of,
    release_changes,
    releases_of,
)
from bugarchive.search.index import IndexUnavailable
from bugarchive.web.comparing.spreadsheet import comparison_csv
from bugarchive.web.middleware import status_of
from bugarchive.web.my_gcc import remembered_gcc
from bugarchive.web.page_cache import kept_while_current
from bugarchive.web.search.addresses import page_number, refusing_in_plain_text, site_url

# How many of each list the page opens with. `?list=` pages through one.
FIRST_SHOWN = dict.fromkeys(LIST_TITLES, range(10)) | {"fixed": range(50), "broke": range(50)}
BUGS_A_PAGE = 100


@dataclass(frozen=True, slots=True)
class ShownList:
    """One of a comparison's lists as the page shows it: some of its bugs, by kind."""

    name: str
    title: str
    total: int
    shown: int
    kinds: list[tuple[str, list[Bug]]]
    path: str


@dataclass(frozen=True, slots=True)
class Share:
    """How many of the fixed and the broken are of one component or target."""

    name: str
    path: str
    fixed: int
    broke: int


@require_safe
@kept_while_current
def compare_page(request: HttpRequest) -> HttpResponse:
    old, new = (request.GET.get(name, "").strip() for name in ("from", "to"))
    mine = remembered_gcc(request)
    context: dict[str, object] = {"old": old or (mine.label if mine else ""), "new": new}
    context["narrowing"], status = _narrowing(request), 200
    try:
        if old or new:
            comparison = compare_versions(old, new, _narrowing(request), _stretches(request))
            context |= _describe(request, comparison)
    except IndexUnavailable:
        raise
    except UserError as error:
        context["problem"], status = str(error), status_of(error)
    return render(request, "comparing/compare.html", context, status=status)


@require_safe
@kept_while_current
def release_page(request: HttpRequest, name: str) -> HttpResponse:
    changes = release_changes(name, _narrowing(request), _stretches(request))
    context = _describe(request, changes)
    context["json"] = _address(reverse("api:get_release_changes", args=[name]), changes.narrowing)
    context["releases"] = releases_of(changes.new.branch)
    return render(request, "comparing/release.html", context)


@refusing_in_plain_text
def compare_csv(request: HttpRequest) -> HttpResponse:
    comparison = compare_versions(
        request.GET.get("from"), request.GET.get("to"), _narrowing(request)
    )
    return HttpResponse(
        comparison_csv(comparison, site_url(request)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="comparison.csv"'},
    )


def _narrowing(request: HttpRequest) -> Narrowing:
    return Narrowing(*(request.GET.get(name, "").strip() for name in ("q", "component", "target")))


def _stretches(request: HttpRequest) -> Stretches:
    if not (name := request.GET.get("list")):
        return FIRST_SHOWN
    if name not in LIST_TITLES:
        raise UserError(f"the list must be one of {', '.join(LIST_TITLES)}")
    start = (page_number(request) - 1) * BUGS_A_PAGE
    return {name: range(start, start + BUGS_A_PAGE)}


def _address(path: str, narrowing: Narrowing, **versions: str) -> str:
    query = urlencode(
        {name: value for name, value in (versions | asdict(narrowing)).items() if value}
    )
    return f"{path}?{query}" if query else path


def _describe(request: HttpRequest, comparison: Comparison) -> dict[str, object]:
    narrowing = comparison.narrowing
    versions = {"from": comparison.old.label, "to": comparison.new.label}
    kept = versions if "from" in request.GET else {}

    def shares(field: str, gains: Counter[str], losses: Counter[str]) -> list[Share]:
        return [
            Share(
                name,
                _address(request.path, replace(narrowing, **{field: name}), **kept),
                gains[name],
                losses[name],
            )
            for name, _ in sorted((gains + losses).items(), key=lambda item: (-item[1], item[0]))
        ]

    fixed, broke = comparison.lists["fixed"], comparison.lists["broke"]
    chosen = comparison.lists.get(request.GET.get("list", ""))
    pages = Paginator(range(chosen.total if chosen else 0), BUGS_A_PAGE)
    return {
        "comparison": comparison,
        "narrowing": narrowing,
        "lists": [
            _shown(name, each, _address(request.path, narrowing, **kept, list=name))
            for name, each in comparison.lists.items()
        ],
        "chosen": chosen and request.GET["list"],
        "page": pages.get_page(request.GET.get("page")),
        "shares": {
            "Component": shares("component", fixed.by_component, broke.by_component),
            "Target": shares("target", fixed.by_target, broke.by_target),
        },
        "all_lists": _address(request.path, narrowing, **kept),
        "whole": _address(request.path, Narrowing(), **kept),
        "csv": _address(reverse("compare-csv"), narrowing, **versions),
        "json": _address(reverse("api:get_comparison"), narrowing, **versions),
        "coverage": coverage(),
    }


def _shown(name: str, listed: ComparedList, path: str) -> ShownList:
    kinds = [(kind or "other", list(some)) for kind, some in groupby(listed.bugs, kind_of)]
    return ShownList(name, listed.title, listed.total, len(listed.bugs), kinds, path)
