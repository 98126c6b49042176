"""The page that compares two versions, its CSV file, and a release's page."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from itertools import groupby
from urllib.parse import urlencode

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.urls import reverse
from django.views.decorators.http import require_safe

from bugarchive.archive.models import Bug
from bugarchive.archive.queries.coverage import coverage
from bugarchive.errors import UserError
from bugarchive.reports.comparison import (
    LIST_TITLES,
    Comparison,
    Narrowing,
    compare_versions,
    kind_of,
    release_changes,
    releases_of,
    targets_of,
)
from bugarchive.web.comparing.spreadsheet import comparison_csv
from bugarchive.web.middleware import status_of
from bugarchive.web.my_gcc import remembered_gcc
from bugarchive.web.search.addresses import refusing_in_plain_text, site_url

# The CSV file and the API have the rest.
MOST_SHOWN = 200


@dataclass(frozen=True, slots=True)
class ComparedList:
    """One of a comparison's lists as the page shows it: its first bugs, by kind."""

    name: str
    title: str
    total: int
    kinds: list[tuple[str, list[Bug]]]

    @property
    def unshown(self) -> int:
        return max(self.total - MOST_SHOWN, 0)


@dataclass(frozen=True, slots=True)
class Share:
    """How many of the fixed and the broken are of one component or target."""

    name: str
    path: str
    fixed: int
    broke: int


@require_safe
def compare_page(request: HttpRequest) -> HttpResponse:
    old, new = (request.GET.get(name, "").strip() for name in ("from", "to"))
    mine = remembered_gcc(request)
    context: dict[str, object] = {"old": old or (mine.label if mine else ""), "new": new}
    context["narrowing"], status = _narrowing(request), 200
    try:
        if old or new:
            context |= _describe(request, compare_versions(old, new, _narrowing(request)))
    except UserError as error:
        context["problem"], status = str(error), status_of(error)
    return render(request, "comparing/compare.html", context, status=status)


@require_safe
def release_page(request: HttpRequest, name: str) -> HttpResponse:
    changes = release_changes(name, _narrowing(request))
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


def _address(path: str, narrowing: Narrowing, **versions: str) -> str:
    query = urlencode(
        {name: value for name, value in (versions | asdict(narrowing)).items() if value}
    )
    return f"{path}?{query}" if query else path


def _describe(request: HttpRequest, comparison: Comparison) -> dict[str, object]:
    narrowing = comparison.narrowing
    versions = {"from": comparison.old.label, "to": comparison.new.label}
    kept = versions if "from" in request.GET else {}

    def shares(field: str, fixed: Iterable[str], broke: Iterable[str]) -> list[Share]:
        gains, losses = Counter(fixed), Counter(broke)
        return [
            Share(
                name,
                _address(request.path, replace(narrowing, **{field: name}), **kept),
                gains[name],
                losses[name],
            )
            for name, _ in sorted((gains + losses).items(), key=lambda item: (-item[1], item[0]))
        ]

    sides = (comparison.fixed, comparison.broke)
    return {
        "comparison": comparison,
        "narrowing": narrowing,
        "lists": [_listed(name, bugs, comparison) for name, bugs in comparison.lists().items()],
        "shares": {
            "Component": shares(
                "component", *((b.component or "unknown" for b in s) for s in sides)
            ),
            "Target": shares("target", *((t for b in s for t in targets_of(b)) for s in sides)),
        },
        "whole": _address(request.path, Narrowing(), **kept),
        "csv": _address(reverse("compare-csv"), narrowing, **versions),
        "json": _address(reverse("api:get_comparison"), narrowing, **versions),
        "coverage": coverage(),
    }


def _listed(name: str, bugs: list[Bug], comparison: Comparison) -> ComparedList:
    title = LIST_TITLES[name].format(old=comparison.old, new=comparison.new)
    kinds = [(kind or "other", list(some)) for kind, some in groupby(bugs[:MOST_SHOWN], kind_of)]
    return ComparedList(name, title, len(bugs), kinds)
