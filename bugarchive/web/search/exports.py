"""Every search is also an Atom feed and a CSV file."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime
from itertools import islice

from django.db.models import Max
from django.http import HttpRequest, HttpResponse, StreamingHttpResponse
from django.utils.feedgenerator import Atom1Feed
from django.utils.html import format_html

from bugarchive.archive.models import Bug, Message
from bugarchive.bugmail.addresses import disguise, hide_addresses
from bugarchive.links import bug_path
from bugarchive.search.finding import Hit, Results, Sort, bugs_of, find, find_keys
from bugarchive.search.query import QueryError
from bugarchive.web.search.addresses import (
    address_of,
    read_search,
    refusing_in_plain_text,
    site_url,
)
from bugarchive.web.spreadsheets import csv_text

FEED_ENTRIES = 50
MAX_CSV_ROWS = 50_000
CSV_COLUMNS = (
    *("id", "tracker", "summary", "component", "status", "resolution", "priority", "regression"),
    *("keywords", "milestone", "target", "assignee", "reporter", "opened", "changed", "url"),
)
_ROWS_A_CHUNK = 500


class _SearchFeed(Atom1Feed):
    def latest_post_date(self) -> datetime:
        """Django's default for an empty feed is now, which would change its ETag every second."""
        return super().latest_post_date() if self.items else datetime.fromtimestamp(0, UTC)


@refusing_in_plain_text
def feed(request: HttpRequest) -> HttpResponse:
    """A search's first bugs as an Atom feed, the last changed first."""
    search, site = read_search(request), site_url(request)
    results = find(replace(search, sort=search.sort or Sort.CHANGED, limit=FEED_ENTRIES))
    hits = results.hits
    atom = _SearchFeed(
        title=_printable(f"bugarchive: {search.query or 'all bugs'}"),
        link=site + address_of(search),
        description=None,
        subtitle=_extent(results),
        feed_url=site + address_of(search, "search-feed"),
        author_name="bugarchive",
    )
    received = _last_received([hit.bug.key for hit in hits if not hit.bug.changed])
    for hit in hits:
        bug, url = hit.bug, site + bug_path(hit.bug.tracker, hit.bug.number)
        atom.add_item(
            title=_printable(f"{bug.number}: {hide_addresses(bug.title)}"),
            link=url,
            unique_id=url,
            description=_printable(_entry_html(hit)),
            pubdate=bug.opened,
            updateddate=bug.changed or received.get(bug.key),
        )
    return HttpResponse(atom.writeString("utf-8"), content_type=atom.content_type)


def _extent(results: Results) -> str:
    """It gives no total, which would change the feed when none of its entries has changed."""
    limit = f"This feed stops at {FEED_ENTRIES} bugs."
    if results.total <= FEED_ENTRIES:
        return limit
    return f"{limit} More match: the search's page and its CSV file have them all."


def _last_received(keys: list[int]) -> dict[int | None, datetime]:
    """Atom requires a date. For undated mail, the time of its ingest is the only one there is."""
    return dict(
        Message.objects.filter(bug_key__in=keys).values_list("bug_key").annotate(Max("received"))
    )


def _entry_html(hit: Hit) -> str:
    bug = hit.bug
    facts = ", ".join(filter(None, (bug.component, bug.priority, bug.status_words, bug.resolution)))
    quoted = format_html("<blockquote>{}</blockquote>", hit.excerpt.text) if hit.excerpt else ""
    return format_html("<p>{}</p>{}", hide_addresses(facts), quoted)


def _printable(text: str) -> str:
    """XML has no way to write a control character."""
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


@refusing_in_plain_text
def spreadsheet(request: HttpRequest) -> StreamingHttpResponse:
    """All of a search's bugs as a CSV file."""
    keys = find_keys(read_search(request), MAX_CSV_ROWS + 1)
    if len(keys) > MAX_CSV_ROWS:
        raise QueryError(f"A CSV file holds at most {MAX_CSV_ROWS:,} bugs. Narrow the query.")
    return StreamingHttpResponse(
        _csv_chunks(bugs_of(keys), site_url(request)),
        content_type="text/csv; charset=utf-8",
        headers={"Content-Disposition": 'attachment; filename="bugs.csv"'},
    )


def _csv_chunks(bugs: Iterator[Bug], site: str) -> Iterator[str]:
    yield csv_text([CSV_COLUMNS])
    while rows := [_csv_row(bug, site) for bug in islice(bugs, _ROWS_A_CHUNK)]:
        yield csv_text(rows)


def _csv_row(bug: Bug, site: str) -> list[str]:
    cells = (
        *(str(bug.number), bug.tracker, bug.title, bug.component, bug.status_words, bug.resolution),
        *(bug.priority, " ".join(bug.branches), " ".join(bug.keywords), bug.milestone, bug.target),
        *(disguise(address or "") for address in (bug.assignee, bug.reporter)),
        *(date and f"{date:%Y-%m-%dT%H:%M:%SZ}" for date in (bug.opened, bug.changed)),
        site + bug_path(bug.tracker, bug.number),
    )
    return [hide_addresses(cell or "") for cell in cells]
