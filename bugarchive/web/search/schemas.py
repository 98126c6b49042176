"""A search's answer as JSON, for the API and for `bugarchive search --json`."""

from datetime import datetime

from ninja import Field, Schema

from bugarchive.bugmail.addresses import hide_addresses
from bugarchive.links import bug_path
from bugarchive.matching import Verdict
from bugarchive.search.excerpts import Excerpt
from bugarchive.search.finding import Hit, Results, Sort


class ExcerptOut(Schema):
    comment: int | None = Field(description="The comment's number; the description is 0")
    url: str
    text: str
    highlights: list[tuple[int, int]] = Field(description="[start, end) in characters of `text`")


class HitOut(Schema):
    id: int
    tracker: str
    url: str
    summary: str | None
    title: str = Field(description="The summary or, where the mail has none, the first prose line")
    component: str | None
    status: str | None
    status_is_from_filing: bool
    resolution: str | None
    priority: str | None
    keywords: list[str]
    is_regression: bool
    regression: list[str]
    opened: datetime | None
    changed: datetime | None
    excerpt: ExcerptOut | None
    reasons: list[str] = Field(description="For an ICE line, why the crash matcher lists the bug")


class SearchOut(Schema):
    total: int
    sort: Sort
    verdict: Verdict | None = Field(description="For an ICE line, as in POST /api/match")
    results: list[HitOut]
    facets: dict[str, dict[str, int]] = Field(description="Field, value, and how many matches")
    hints: list[str] = Field(description="Likely reasons why nothing was found")


class SuggestionOut(Schema):
    word: str = Field(description="What replaces the word being typed")
    label: str
    detail: str


def search_out(results: Results) -> SearchOut:
    return SearchOut(
        total=results.total,
        sort=results.sort,
        verdict=results.match.verdict if results.match else None,
        results=[_hit_out(hit) for hit in results.hits],
        facets={
            facet.field: {hide_addresses(one.value): one.count for one in facet.values}
            for facet in results.facets
        },
        hints=list(results.hints),
    )


def _hit_out(hit: Hit) -> HitOut:
    bug, url = hit.bug, bug_path(hit.bug.tracker, hit.bug.number)
    return HitOut(
        id=bug.number,
        tracker=bug.tracker,
        url=url,
        summary=bug.summary and hide_addresses(bug.summary),
        title=hide_addresses(bug.title),
        component=bug.component,
        status=bug.status,
        status_is_from_filing=bug.status_is_from_filing,
        resolution=bug.resolution,
        priority=bug.priority,
        keywords=bug.keywords,
        is_regression=bug.is_regression,
        regression=bug.branches,
        opened=bug.opened,
        changed=bug.changed,
        excerpt=_excerpt_out(hit.excerpt, url) if hit.excerpt else None,
        reasons=list(hit.reasons),
    )


def _excerpt_out(excerpt: Excerpt, bug_url: str) -> ExcerptOut:
    highlights, at = [], 0
    for segment in excerpt.segments:
        if segment.is_match:
            highlights.append((at, at + len(segment.text)))
        at += len(segment.text)
    url = f"{bug_url}#{excerpt.anchor}"
    return ExcerptOut(comment=excerpt.number, url=url, text=excerpt.text, highlights=highlights)
