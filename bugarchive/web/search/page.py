"""The search page."""

from dataclasses import replace
from html import escape
from urllib.parse import urlencode

from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.safestring import SafeString
from django.views.decorators.http import require_http_methods
from msgspec import Struct

from bugarchive import links
from bugarchive.archive.models import Bug
from bugarchive.archive.queries.lookup import chosen_tracker
from bugarchive.errors import UserError
from bugarchive.search.excerpts import Segment
from bugarchive.search.finding import MAX_OFFSET, Hit, Results, Search, find
from bugarchive.search.index import IndexUnavailable, index_status
from bugarchive.search.jumps import named_bug, named_range, named_revision, read_bug_name
from bugarchive.search.query import parse_clauses
from bugarchive.web.absent_bugs import bugzilla_address
from bugarchive.web.filters import bug_title
from bugarchive.web.page_cache import kept_while_current
from bugarchive.web.search.addresses import SECONDS_TO_RETRY, address_of, read_search
from bugarchive.web.search.exports import FEED_ENTRIES, MAX_CSV_ROWS
from bugarchive.web.search.pastes import LONGEST_ADDRESS, PasteTooLarge, matched, typed_query
from bugarchive.web.search.refining import chips_of, facet_groups, sort_choices


class ResultRow(Struct, frozen=True):
    """A hit as the page shows it, with its links and its marked title and excerpt."""

    bug: Bug
    path: str
    title: SafeString
    excerpt: SafeString | None = None
    excerpt_path: str = ""
    excerpt_label: str = ""


@require_http_methods(["GET", "HEAD", "POST"])
@kept_while_current
def search_page(request: HttpRequest) -> HttpResponse:
    """A search's results, or the page of the one thing that its query names.

    The search box posts, since no address can hold a pasted log. A query is sent on to its address.
    """
    context: dict[str, object] = {}
    try:
        context["query"] = query = typed_query(request)
        address = links.search_path(query)
        if request.method == "POST" and len(address) <= LONGEST_ADDRESS:
            return HttpResponseRedirect(address, status=303)
        if page := matched(request, query):
            return page
        search = replace(read_search(request), query=query)
        if destination := _destination(search):
            return HttpResponseRedirect(destination)
        context |= _describe(search, find(search))
    except IndexUnavailable:
        response = render(request, "search/building.html", context, status=503)
        response["Retry-After"] = response["Refresh"] = SECONDS_TO_RETRY
        return response
    except UserError as error:
        status = 413 if isinstance(error, PasteTooLarge) else 400
        return render(request, "search/refused.html", context | {"reason": error}, status=status)
    return render(request, "search/results.html", context)


def _destination(search: Search) -> str | None:
    """The page of the one thing that the query names. Quotes around it ask for a search."""
    if (name := read_bug_name(search.query)) and (bug := named_bug(name, search.tracker)):
        return links.bug_path(bug.tracker, bug.number, name.anchor)
    if commits := named_range(search.query):
        return links.range_path(commits)
    if revision := named_revision(search.query):
        return links.revision_path(revision)
    return None


def _absent_bug(search: Search) -> dict[str, object]:
    """Where Bugzilla has the bug that a query names. Had the archive got it, we would be there."""
    if not (name := read_bug_name(search.query)):
        return {}
    tracker = name.host or chosen_tracker(search.tracker)
    return {"absent_number": name.number, "absent_url": bugzilla_address(tracker, name.number)}


def _describe(search: Search, results: Results) -> dict[str, object]:
    pages = Paginator(range(min(results.total, MAX_OFFSET + search.limit)), search.limit)
    clauses = parse_clauses(search.query)
    chips = chips_of(search, clauses)
    return {
        "results": results,
        "rows": [_row(hit) for hit in results.hits],
        "page": pages.get_page(search.offset // search.limit + 1),
        "first_page_path": address_of(search),
        "chips": chips,
        "facets": facet_groups(search, clauses, chips, results),
        "sorts": sort_choices(search, results),
        "feed_path": address_of(replace(search, sort=None), "search-feed"),
        "feed_entries": FEED_ENTRIES,
        **_absent_bug(search),
        "csv_path": address_of(search, "search-csv") if results.total <= MAX_CSV_ROWS else None,
        "lag": index_status().lag,
        "is_archive_empty": not results.total and not Bug.objects.exists(),
        "bugzilla_url": f"{links.GCC_BUGZILLA}buglist.cgi?"
        + urlencode({"quicksearch": f"ALL {search.query.removeprefix('ALL ')}"}),
    }


def _row(hit: Hit) -> ResultRow:
    path = links.bug_path(hit.bug.tracker, hit.bug.number)
    is_marked = any(segment.is_match for segment in hit.title)
    title = _marked(hit.title) if is_marked else bug_title(hit.bug.title)
    if not (excerpt := hit.excerpt):
        return ResultRow(hit.bug, path, title)
    label = {None: "comment", 0: "description"}.get(excerpt.number, f"comment {excerpt.number}")
    return ResultRow(
        hit.bug, path, title, _marked(excerpt.segments), f"{path}#{excerpt.anchor}", label
    )


def _marked(segments: tuple[Segment, ...]) -> SafeString:
    return SafeString(
        "".join(
            f"<mark>{escape(segment.text)}</mark>" if segment.is_match else escape(segment.text)
            for segment in segments
        )
    )
