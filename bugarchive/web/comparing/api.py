"""GET /api/compare and /api/releases/14.3. `bugarchive compare --json` prints the former."""

import datetime
from typing import Annotated

from django.http import HttpRequest
from django.urls import register_converter
from django.urls.converters import StringConverter
from ninja import Field, Query, Router, Schema

from bugarchive.archive.queries.coverage import coverage
from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.reports.comparison import (
    Comparison,
    Narrowing,
    compare_versions,
    kind_of,
    release_changes,
)
from bugarchive.search.vocabulary import targets_of
from bugarchive.web.api.errors import ErrorOut

ERRORS = {400: ErrorOut, 404: ErrorOut, 503: ErrorOut}

router = Router(tags=["reports"])


class ReleaseConverter(StringConverter):
    """14.3, 14.3.0 and 4.9.2 are releases, while 14 and 4.9 are branches."""

    regex = r"(?:[5-9]|[1-9][0-9])\.[1-9][0-9]?(?:\.0)?|[2-4]\.[0-9]{1,2}\.[0-9]"


register_converter(ReleaseConverter, "release")


class ComparedBugOut(Schema):
    id: int
    summary: str
    kind: str | None
    component: str | None
    targets: list[str]
    priority: str | None
    state: str


class CoveredOut(Schema):
    bugs: int
    first_mail: datetime.datetime | None
    last_mail: datetime.datetime | None


class ComparisonOut(Schema):
    """Each list has wrong-code first, and leaves out duplicates. `bugs` describes them all."""

    old: str = Field(serialization_alias="from")
    new: str = Field(serialization_alias="to")
    fixed: list[int]
    broke: list[int]
    only_known_after: list[int] = Field(description="They affect `to`; `from` is unknown")
    only_known_before: list[int] = Field(description="They affect `from`; `to` is unknown")
    fixed_if_present: list[int] = Field(description="Fixed in `to`; `from` is unknown")
    bugs: list[ComparedBugOut]
    coverage: CoveredOut


class ReleaseChangesOut(ComparisonOut):
    release: str
    date: datetime.date | None = Field(description="Null until it is made, or if not known")


@router.get("/compare", response={200: ComparisonOut, **ERRORS}, by_alias=True, summary="Compare")
def get_comparison(
    request: HttpRequest,
    old: Annotated[str, Query(alias="from")] = "",
    to: str = "",
    q: str = "",
    component: str = "",
    target: str = "",
) -> ComparisonOut:
    """The bugs that going from one version to another fixes, and those that it brings."""
    return comparison_out(compare_versions(old, to, Narrowing(q, component, target)))


@router.get(
    "/releases/{release:name}",
    response={200: ReleaseChangesOut, **ERRORS},
    by_alias=True,
    summary="What a release fixed and broke",
)
def get_release_changes(
    request: HttpRequest, name: str, q: str = "", component: str = "", target: str = ""
) -> ReleaseChangesOut:
    """Against the release before it. `name` is a release such as 14.3 or 4.9.2."""
    changes = release_changes(name, Narrowing(q, component, target))
    return ReleaseChangesOut(
        **dict(comparison_out(changes)), release=str(changes.new), date=changes.day
    )


def comparison_out(comparison: Comparison) -> ComparisonOut:
    lists = {name: each.bugs for name, each in comparison.lists.items()}
    return ComparisonOut(
        old=comparison.old.label,
        new=comparison.new.label,
        **{name: [bug.number for bug in bugs] for name, bugs in lists.items()},
        bugs=[
            ComparedBugOut(
                id=bug.number,
                summary=hide_addresses(bug.title),
                kind=kind_of(bug),
                component=bug.component,
                targets=targets_of(bug.target),
                priority=bug.priority,
                state=bug.state_words,
            )
            for bugs in lists.values()
            for bug in bugs
        ],
        coverage=CoveredOut.from_orm(coverage()),
    )
